/// <summary>An object as it is written, where one of its properties may have no value to give.</summary>
internal sealed class DataPart
{
    public string Place;
    public JObject Json;
    public bool NullRemoves;
    readonly Dictionary<string, DataException> overflows = new Dictionary<string, DataException>();

    /// <summary>Whether the error is a number beyond a long. It then waits until the property is read.</summary>
    public static bool Defers(DataPart part, string property, DataException error)
    {
        if (error.IsOverflow) part.overflows.Add(property, error);
        return error.IsOverflow;
    }

    /// <summary>The value of a property that holds longs.</summary>
    public static T Fitting<T>(DataPart part, string property, T value) =>
        part != null && part.overflows.TryGetValue(property, out var error) ? throw error : value;

    /// <summary>The value of a required key. Without a part, the object is whole.</summary>
    public static T Given<T>(DataPart part, string key, T value)
    {
        if (part == null) return value;
        var written = part.Json[key];
        if (written != null && !(part.NullRemoves && written.Type == JTokenType.Null)) return value;
        throw new DataException(part.Place, $"`{DataJson.Plain(key)}` is not given: the entry has a parent or is abstract");
    }
}
