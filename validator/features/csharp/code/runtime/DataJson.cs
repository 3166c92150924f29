/// <summary>Reads and writes the generated types. Each of them adds its own part.</summary>
public static partial class DataJson
{
    internal static JToken Array<T>(IEnumerable<T> items, Func<T, JToken> write) =>
        items == null ? JValue.CreateNull() : AddTo(new JArray(), items, write);

    internal static JToken Object<TKey, T>(
        IReadOnlyDictionary<TKey, T> members, Func<TKey, string> name, Func<T, JToken> write) =>
        members == null ? JValue.CreateNull() : AddTo(new JObject(), members, name, write);

    internal static JToken AddTo<T>(JArray json, IEnumerable<T> items, Func<T, JToken> write)
    {
        foreach (var item in items) json.Add(write(item));
        return json;
    }

    internal static JToken AddTo<TKey, T>(
        JObject json, IReadOnlyDictionary<TKey, T> members, Func<TKey, string> name, Func<T, JToken> write)
    {
        foreach (var member in members) json[name(member.Key)] = write(member.Value);
        return json;
    }

    internal static string FileText(JToken json) => (json ?? JValue.CreateNull()).ToString(Formatting.Indented) + "\n";

    /// <summary>Text or a number, the same in every culture.</summary>
    internal static string Text(object value) => Convert.ToString(value, CultureInfo.InvariantCulture);

    /// <summary>A value for a message. Its angle brackets are escaped, so that no UI takes it for rich text.</summary>
    internal static string Show(object value) =>
        new JValue(value).ToString(Formatting.None).Replace("<", "\\u003c");

    /// <summary>A name for a message.</summary>
    internal static string Plain(string name)
    {
        var quoted = Show(name);
        return quoted.Substring(1, quoted.Length - 2);
    }
}
