/// <summary>An object as it is written, where one of its properties may have no value to give.</summary>
internal sealed class DataPart
{
    public string Place;
    public JObject Json;
    public bool NullRemoves;
    public readonly Dictionary<string, DataException> Overflows = new Dictionary<string, DataException>();

    /// <summary>The value of a key that holds longs.</summary>
    public static T Fitting<T>(DataPart part, string key, T value) =>
        part != null && part.Overflows.TryGetValue(key, out var error) ? throw error : value;

    /// <summary>The value of a required key. Without a part, the object is whole.</summary>
    public static T Given<T>(DataPart part, string key, T value)
    {
        if (part == null) return value;
        var written = part.Json[key];
        if (written != null && !(part.NullRemoves && written.Type == JTokenType.Null)) return value;
        throw new DataException(part.Place, $"`{DataJson.Plain(key)}` is not given: the entry has a parent or is abstract");
    }
}
