/// <summary>
/// Goes with an object of which some property may have no value to give: one that leaves a required key to its parent,
/// or that holds an integer beyond a long. The data loads, and that property throws when it is read.
/// </summary>
internal sealed class DataPart
{
    public const string OtherKeys = "\0";  // stands for all the keys that have no property of their own

    public readonly Dictionary<string, DataException> Problems = new Dictionary<string, DataException>();  // by key
    public JObject Json;  // as it is written

    /// <summary>The value of a key's property. Without a part, every property has one.</summary>
    public static T Given<T>(DataPart part, string key, T value) =>
        part != null && part.Problems.TryGetValue(key, out var problem) ? throw problem : value;
}
