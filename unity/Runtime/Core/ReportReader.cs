using System;
using System.IO;
using System.Linq;
using System.Security.Cryptography;
using System.Text;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;

namespace GameDataValidation
{
    /// <summary>Trusts a report only if it is whole, of our format, and agrees with the exit code.</summary>
    static class ReportReader
    {
        const int Format = 1;

        public static BootResult Read(FinishedProcess finished)
        {
            try
            {
                return Read(Parse(finished.Output), finished.ExitCode);
            }
            catch (Exception error) when (error is JsonException || error is FormatException || error is ArgumentException)
            {
                string errors = Encoding.UTF8.GetString(finished.Errors);
                throw new BootException(
                    $"The validator gave no usable report, and ended with code {finished.ExitCode}. " +
                    errors.Substring(Math.Max(errors.Length - 600, 0)));
            }
        }

        static JObject Parse(byte[] output)
        {
            string text = new UTF8Encoding(false, true).GetString(output);
            using (var reader = new JsonTextReader(new StringReader(text)))
            {
                reader.DateParseHandling = DateParseHandling.None;
                reader.MaxDepth = 64;
                var report = JObject.Load(reader);
                if (reader.Read())
                    throw new FormatException("text after the report");
                return report;
            }
        }

        static BootResult Read(JObject report, int exitCode)
        {
            long format = (long)Field(report, "format", JTokenType.Integer);
            if (format != Format)
                throw new BootException($"The validator's report has format {format}, but this game reads {Format}.");
            var result = new BootResult
            {
                DebugLine = (string)Field(report, "debugLine", JTokenType.String),
                Log = Field(report, "log", JTokenType.Array).Select(line => (string)line).ToList(),
            };
            if (!(bool)Field(report, "canBoot", JTokenType.Boolean))
            {
                result.Screen = (string)Field(report, "screen", JTokenType.String);
                return result;
            }
            var files = Field(report, "files", JTokenType.Array);
            Field(report, "screen", JTokenType.Null);
            if (exitCode != 0 || !files.HasValues)
                throw new FormatException("a pass from a process that failed, or that checked nothing");
            if (report["finished"]?.Type == JTokenType.Null)
                throw new BootException(result.Log.FirstOrDefault() ?? "The validator gave no finished data.");
            result.DataHash = (string)Field(report, "dataHash", JTokenType.String);
            result.ConfigVersion = (long?)report["configVersion"];
            result.Overrides = files.Where(file => (bool)Field(file, "override", JTokenType.Boolean))
                .Select(file => Text(file, "name")).ToList();
            foreach (var file in files.Where(file => file["mod"] == null)) // what a mod wrote is in `finished`
                result.CheckedTexts[Text(file, "name")] = VerifiedText(Text(file, "path"), Text(file, "sha256"));
            foreach (var name in Field(report, "dropped", JTokenType.Array))
                result.CheckedTexts.Remove((string)name);
            var finished = (JObject)Field(report, "finished", JTokenType.Object);
            foreach (var file in finished.Properties())
                result.CheckedTexts[file.Name] = Text(finished, file.Name);
            return result;
        }

        static string Text(JToken parent, string name) => (string)Field(parent, name, JTokenType.String);

        static JToken Field(JToken parent, string name, JTokenType type)
        {
            var field = (parent as JObject)?[name];
            if (field == null || field.Type != type)
                throw new FormatException(name);
            return field;
        }

        /// <summary>The text comes from the very bytes that were hashed, decoded as File.ReadAllText does.</summary>
        static string VerifiedText(string path, string sha256)
        {
            byte[] bytes = File.ReadAllBytes(path);
            using (var hasher = SHA256.Create())
            {
                string actual = BitConverter.ToString(hasher.ComputeHash(bytes)).Replace("-", "");
                if (!actual.Equals(sha256, StringComparison.OrdinalIgnoreCase))
                    throw new BootException(path + " changed after it was checked. Start the game again.");
            }
            using (var reader = new StreamReader(new MemoryStream(bytes), Encoding.UTF8, true))
                return reader.ReadToEnd();
        }
    }
}
