// Loads data with generated loaders, each in its own namespace, and writes it again.
// Reads a list of {"namespace", "files"}, and prints for each {"files", "hash", "tables", "references"} or {"error"}.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;
using System.Threading;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

static class RoundTrip
{
    class Request
    {
        public string Namespace = null;
        public Dictionary<string, string> Files = null;
    }

    static void Main()
    {
        // A culture in which nothing about numbers or letters is as in JSON.
        var culture = new CultureInfo("tr-TR");
        culture.NumberFormat.NegativeSign = "\u2212";
        Thread.CurrentThread.CurrentCulture = culture;
        var settings = new JsonSerializerSettings
        {
            DateParseHandling = DateParseHandling.None,
            StringEscapeHandling = StringEscapeHandling.EscapeNonAscii,
        };
        var requests = JsonConvert.DeserializeObject<List<Request>>(Console.In.ReadToEnd(), settings);
        Console.Write(JsonConvert.SerializeObject(requests.Select(Answer), settings));
    }

    static object Answer(Request request)
    {
        var type = Type.GetType(request.Namespace + ".Data", true);
        try
        {
            var data = type.GetMethod("Load").Invoke(null, new object[] { request.Files });
            var members = PropertiesOf(data).ToList();
            return new
            {
                files = type.GetMethod("ToTexts").Invoke(data, null),
                hash = Get(data, "DataHash"),
                tables = members.Where(IsTable).ToDictionary(table => (string)Get(table, "Name"), Describe),
                references = members.SelectMany(ReferencesIn).ToList(),
            };
        }
        catch (TargetInvocationException error) when (error.InnerException.GetType().Name == "DataException")
        {
            return new { error = error.InnerException.Message };
        }
    }

    static object Describe(object table) => new
    {
        ids = Get(table, "Ids"),
        wireIds = Get(table, "WireIds"),
        entries = ((IEnumerable)table).Cast<object>().Select(ToJson),
    };

    // Each as it is written, and the id of its entry if it has one.
    static IEnumerable<object[]> ReferencesIn(object value)
    {
        if (value == null || value is string || value is JToken || IsTable(value)) return new object[0][];
        if (value.GetType().Name == "Ref`2")
        {
            return new[] { new[] { ToJson(value), (bool)Get(value, "HasEntry") ? Get(value, "Id") : null } };
        }
        var parts = value is IEnumerable list ? list.Cast<object>() : PropertiesOf(value);
        return parts.SelectMany(ReferencesIn);
    }

    static bool IsTable(object value) => value != null && value.GetType().Name.EndsWith("Table`2");

    static object ToJson(object value) => value?.GetType().GetMethod("ToJson")?.Invoke(value, null);

    static object Get(object value, string property) => value.GetType().GetProperty(property)?.GetValue(value);

    static IEnumerable<object> PropertiesOf(object value) =>
        value.GetType().GetProperties(BindingFlags.Public | BindingFlags.Instance).Select(one => Given(one, value));

    // A partial entry throws for a required key that it lacks, and any object for an integer beyond a long.
    static object Given(PropertyInfo property, object owner)
    {
        try
        {
            return property.GetValue(owner);
        }
        catch (TargetInvocationException error) when (Regex.IsMatch(error.InnerException.Message, "not given|a long"))
        {
            return null;
        }
    }
}
