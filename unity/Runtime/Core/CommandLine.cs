using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;

namespace GameDataValidation
{
    /// <summary>Joins an argument list so that the runtime splits it back into the same arguments. No shell sees it.</summary>
    public static class CommandLine
    {
        public static string ForWindows(IEnumerable<string> words) =>
            Join(words.Select(word => Regex.Replace(word, @"(\\*)(""|\z)", EscapeForWindows)));

        public static string ForMonoOnPosix(IEnumerable<string> words) =>
            Join(words.Select(word => word.Replace("\\", "\\\\").Replace("\"", "\\\"")));

        static string Join(IEnumerable<string> escaped) => string.Join(" ", escaped.Select(word => "\"" + word + "\""));

        static string EscapeForWindows(Match match) =>
            match.Groups[1].Value + match.Groups[1].Value + (match.Groups[2].Length > 0 ? "\\\"" : "");
    }
}
