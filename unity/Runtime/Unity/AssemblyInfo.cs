using UnityEngine.Scripting;

// No scene need refer to this assembly, so a player build could otherwise strip it, and with it the validation.
[assembly: AlwaysLinkAssembly]
