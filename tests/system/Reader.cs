// Reads a JSON list of texts, and prints for each what Newtonsoft.Json makes of it: its value, or null if it throws.
using System;
using Newtonsoft.Json;

static class Reader
{
    static void Main()
    {
        foreach (var text in JsonConvert.DeserializeObject<string[]>(Console.In.ReadToEnd()))
        {
            try { Console.WriteLine(JsonConvert.SerializeObject(JsonConvert.DeserializeObject<object>(text))); }
            catch (JsonException) { Console.WriteLine("null"); }
        }
    }
}
