using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text;
using GameDataValidation;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

/// <summary>Stands in for the game: takes a request as JSON on standard input, and prints what the launcher gave.</summary>
static class Harness
{
    static void Main()
    {
        CultureInfo.CurrentCulture = new CultureInfo("de-DE"); // where 0.02 is written 0,02
        var request = JObject.Parse(new StreamReader(Console.OpenStandardInput(), Encoding.UTF8).ReadToEnd());
        object answer =
            request["quote"] != null ? CommandLine.ForWindows(request["quote"].Values<string>()) :
            request["hash"] != null ? DataHash.Compute(request["hash"].Select(ids => ids.Values<string>())) :
            Boot(request);
        using (var output = new StreamWriter(Console.OpenStandardOutput()))
            output.Write(JsonConvert.SerializeObject(answer));
    }

    static object Boot(JObject request)
    {
        var options = new BootOptions
        {
            Executable = (string)request["executable"],
            DataFolder = (string)request["data"],
            OverridesFolder = (string)request["overrides"],
            Timeout = TimeSpan.FromSeconds((double)request["timeout"]),
        };
        if (request["mods"] == null)
            options.SetFact("fixedDeltaTime", 0.02f);
        else
        {
            options.ModFolders.AddRange(request["mods"].Values<string>());
            options.ContractFolder = "schemas";
        }
        var runner = (string)request["runner"] == "posix" ? (IProcessRunner)new PosixRunner() : new ManagedRunner();
        var result = Launcher.Run(options, runner);
        return new
        {
            result = new { result.CanBoot, result.Screen, result.DebugLine, result.DataHash, result.Overrides },
            texts = TextsOrRefusal(result),
            eachText = result.FileNames.ToDictionary(name => name, result.TextOf),
        };
    }

    static object TextsOrRefusal(BootResult result)
    {
        try
        {
            return result.Texts;
        }
        catch (InvalidOperationException refusal)
        {
            return refusal.Message;
        }
    }
}
