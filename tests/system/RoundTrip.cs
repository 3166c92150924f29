// Loads data with generated loaders, each in its own namespace, and writes it again.
// Reads a list of {"namespace", "files"}, and prints for each {"files", "hash"} or {"error"}.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Threading;
using Newtonsoft.Json;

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
            var hash = type.GetProperty("DataHash")?.GetValue(data);
            return new { files = type.GetMethod("ToTexts").Invoke(data, null), hash };
        }
        catch (TargetInvocationException error) when (error.InnerException.GetType().Name == "DataException")
        {
            return new { error = error.InnerException.Message };
        }
    }
}
