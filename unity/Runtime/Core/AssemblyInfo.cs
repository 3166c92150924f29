using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("GameData.Unity")]
