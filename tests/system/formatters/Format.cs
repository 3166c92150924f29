using System;
using System.Globalization;
using System.IO;
using System.Linq;

// Fills in texts with String.Format. test_formatters.py describes the files.
static class Format
{
    static void Main() => File.WriteAllLines("answers.txt", File.ReadAllLines("questions.txt").Select(Answer));

    static string Answer(string line)
    {
        var cells = line.Split('\t');
        try { return "=" + string.Format(CultureInfo.InvariantCulture, cells[0], cells.Skip(1).Select(Value).ToArray()); }
        catch (FormatException) { return "!"; }
    }

    static object Value(string cell)
    {
        if (cell.StartsWith("Q")) return cell;
        if (cell.StartsWith("@")) return new DateTime(1970, 1, 1).AddSeconds(long.Parse(cell.Substring(1)));
        if (cell.Contains(".")) return double.Parse(cell, CultureInfo.InvariantCulture);
        return int.Parse(cell);
    }
}
