using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;

namespace GameDataValidation
{
    /// <summary>The screen for when the validator gave us none.</summary>
    static class FailureScreen
    {
        const int Columns = 80;
        const int MostLinesOfCause = 28;
        const string Reinstall = "Verify or reinstall the game's files, and check that no virus scanner blocks gamedata-boot.";

        // As the validator logs it, so that `gamedata diff` does not take an earlier boot in the log for the last one.
        const string FailedBoot = "gamedata boot: failed";

        public static BootResult For(string cause, string remedy = Reinstall)
        {
            string plain = Plain(cause);
            var lines = new List<string> { "The game cannot start: its data could not be checked.", "" };
            lines.AddRange(Wrapped(plain).Take(MostLinesOfCause));
            lines.Add("");
            lines.AddRange(Wrapped(remedy));
            return new BootResult { Screen = string.Join("\n", lines), Log = new[] { plain, FailedBoot } };
        }

        static IEnumerable<string> Wrapped(string text)
        {
            while (text.Length > 0)
            {
                int length = LineLength(text);
                yield return text.Substring(0, length);
                text = text.Substring(length).TrimStart();
            }
        }

        static int LineLength(string text)
        {
            int length = 0;
            for (int used = 0; length < text.Length; length++)
            {
                used += text[length] < 0x1100 ? 1 : 2; // no script below this has wide letters
                if (used > Columns)
                {
                    int space = text.LastIndexOf(' ', length);
                    return space > 0 ? space : char.IsLowSurrogate(text[length]) ? length - 1 : length;
                }
            }
            return length;
        }

        /// <summary>Unity's console takes angle brackets for rich text.</summary>
        public static string Plain(string text)
        {
            var plain = new StringBuilder();
            foreach (char letter in text.Trim())
            {
                if (char.IsWhiteSpace(letter))
                    plain.Append(' ');
                else if (letter == '<' || char.IsControl(letter) || char.GetUnicodeCategory(letter) == UnicodeCategory.Format)
                    plain.Append("\\u").Append(((int)letter).ToString("x4"));
                else
                    plain.Append(letter);
            }
            return plain.ToString();
        }
    }
}
