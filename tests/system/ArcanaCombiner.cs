// The @combine of tests/contracts/arcana/rules.py, as that game's programmer would write it for the loader.
using System.Linq;
using Newtonsoft.Json.Linq;

static class Combiner
{
    public static JObject Combine(string table, JObject entry, JObject own)
    {
        JObject extend = Take(own, "extend"), delete = Take(own, "delete");
        JObject relative = Take(own, "relative"), proportional = Take(own, "proportional");
        foreach (var member in own) entry[member.Key] = member.Value;
        foreach (var factor in proportional)
        {
            if (own[factor.Key] != null || !IsNumber(entry[factor.Key]) || !IsNumber(factor.Value)) continue;
            entry[factor.Key] = (double)entry[factor.Key] * (double)factor.Value;
        }
        foreach (var more in relative)
        {
            if (own[more.Key] != null || proportional[more.Key] != null) continue;
            if (!IsNumber(entry[more.Key]) || !IsNumber(more.Value)) continue;
            entry[more.Key] = (double)entry[more.Key] + (double)more.Value;
        }
        foreach (var more in extend) entry[more.Key] = new JArray(ListAt(entry, more.Key).Concat(more.Value));
        foreach (var less in delete)
        {
            if (less.Value is JArray) entry[less.Key] = new JArray(Without(ListAt(entry, less.Key), less.Value));
            else entry.Remove(less.Key);
        }
        return entry;
    }

    static JObject Take(JObject own, string key)
    {
        var value = (JObject)own[key] ?? new JObject();
        own.Remove(key);
        return value;
    }

    static bool IsNumber(JToken value) => value?.Type == JTokenType.Integer || value?.Type == JTokenType.Float;

    static JToken ListAt(JObject entry, string key) => entry[key] ?? new JArray();

    static JToken[] Without(JToken list, JToken unwanted) =>
        list.Where(element => !unwanted.Any(other => JToken.DeepEquals(element, other))).ToArray();
}
