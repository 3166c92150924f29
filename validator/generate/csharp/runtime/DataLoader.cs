/// <summary>One load: it picks the files, gathers the entries of each table, and resolves the references.</summary>
internal sealed class DataLoader
{
    readonly Dictionary<string, string> texts = new Dictionary<string, string>(StringComparer.Ordinal);
    readonly Dictionary<string, List<DataEntry>> entries = new Dictionary<string, List<DataEntry>>();
    readonly Dictionary<string, Dictionary<string, DataEntry>> byScope =
        new Dictionary<string, Dictionary<string, DataEntry>>();
    readonly Dictionary<string, Regex> patterns = new Dictionary<string, Regex>();
    readonly HashSet<string> localTables = new HashSet<string>();
    readonly HashSet<string> loaded = new HashSet<string>();
    readonly List<Action> pending = new List<Action>();
    IEnumerable<string> candidates;  // the names that a glob may pick
    int order;

    public DataLoader(IEnumerable<KeyValuePair<string, string>> textsByFileName, bool allowsDuplicateKeys)
    {
        if (textsByFileName == null) throw new ArgumentNullException(nameof(textsByFileName));
        foreach (var file in textsByFileName)
        {
            var name = file.Key.Replace('\\', '/');
            if (texts.ContainsKey(name)) throw new DataException(DataJson.Plain(name), "two files have this name");
            texts.Add(name, file.Value);
        }
        candidates = texts.Keys.Where(name => !Matches(@"(^|/)\.|(\.meta|~|\.tmp)(/|$)", name));
        AllowsDuplicateKeys = allowsDuplicateKeys;
    }

    public bool AllowsDuplicateKeys { get; }

    public int NextOrder() => order++;

    public bool Matches(string pattern, string text)
    {
        if (!patterns.TryGetValue(pattern, out var regex))
        {
            regex = patterns[pattern] = new Regex(pattern, RegexOptions.ECMAScript);
        }
        return regex.IsMatch(text);
    }

    // Files

    /// <summary>From here on, globs pick only the files that the manifest lists.</summary>
    public void UseManifest(string name, params string[] stepsToItsList)
    {
        var list = File(name);
        foreach (var step in stepsToItsList)
        {
            list = list.IsList ? list.Required(int.Parse(step, CultureInfo.InvariantCulture)) : list.Required(step);
        }
        candidates = list.AsList(item => item.AsString()).Concat(new[] { name }).Distinct();
    }

    public DataValue File(string name)
    {
        if (texts.TryGetValue(name, out var text) && text != null) return DataParser.Parse(this, name, text);
        throw new DataException(DataJson.Plain(name), "there is no file with this path in the data folder");
    }

    /// <summary>The files that match a glob. A file's own name, and an earlier glob, win over it.</summary>
    public IReadOnlyDictionary<string, T> Files<T>(string glob, Func<DataValue, T> read, params string[] except)
    {
        var regex = RegexFor(glob);
        var files = new Dictionary<string, T>(StringComparer.Ordinal);
        foreach (var name in candidates.Except(except).OrderBy(name => name, StringComparer.Ordinal))
        {
            if (regex.IsMatch(name) && loaded.Add(name)) files.Add(name, read(File(name)));
        }
        return files;
    }

    static Regex RegexFor(string glob)
    {
        var parts = Regex.Split(glob, @"(\*\*/|\*\*|\*|\?|\[[^\]/]+\])");
        var translated = parts.Select((part, index) => index % 2 == 0 ? Regex.Escape(part) : RegexForWildcard(part));
        return new Regex(@"\A" + string.Concat(translated) + @"\z", RegexOptions.Singleline);
    }

    static string RegexForWildcard(string wildcard)
    {
        const string secondHalf = @"(?>[\uDC00-\uDFFF]?)";  // of a character beyond U+FFFF
        if (wildcard == "**/") return "(?:[^/]+/)*";
        if (wildcard == "**") return ".*";
        if (wildcard == "*") return "[^/]*";
        if (wildcard == "?") return "[^/]" + secondHalf;
        var letters = Regex.Replace(wildcard.Substring(1, wildcard.Length - 2), @"[\\\[^]", @"\$0");
        var isNegated = letters.Length > 1 && letters[0] == '!';
        return (isNegated ? "(?!/)[^" + letters.Substring(1) : "[" + letters) + "]" + secondHalf;
    }

    // Tables

    public void Define(string table, DataEntry entry)
    {
        if (!entries.ContainsKey(table)) entries.Add(table, new List<DataEntry>());
        entries[table].Add(entry);
    }

    public Table<TId, TEntry> Table<TId, TEntry>(string name) =>
        new Table<TId, TEntry>(name, Index(name, name, EntriesOf(name)));

    public WireTable<TId, TEntry> WireTable<TId, TEntry>(string name) =>
        new WireTable<TId, TEntry>(name, Index(name, name, EntriesOf(name)));

    /// <summary>A table for each file that defines any of its ids.</summary>
    public IReadOnlyDictionary<string, Table<TId, TEntry>> LocalTables<TId, TEntry>(string name)
    {
        localTables.Add(name);
        var tables = new Dictionary<string, Table<TId, TEntry>>(StringComparer.Ordinal);
        foreach (var file in EntriesOf(name).GroupBy(entry => entry.Definition.File))
        {
            tables.Add(file.Key, new Table<TId, TEntry>(name, Index(name, ScopeOf(name, file.Key), file.ToList())));
        }
        return tables;
    }

    /// <summary>FNV-1a 64 over the hashes of the tables, each of which is FNV-1a 64 over its sorted ids.</summary>
    public string HashOf(params string[] wireTables)
    {
        var bytes = new List<byte>();
        foreach (var table in wireTables)
        {
            var ids = EntriesOf(table).Select(entry => entry.Definition.IdText);
            var sorted = ids.OrderBy(id => id, StringComparer.Ordinal);
            var hash = Fnv1a(sorted.SelectMany(id => Encoding.UTF8.GetBytes(id + "\0")));
            for (var shift = 0; shift < 64; shift += 8) bytes.Add((byte)((hash >> shift) & 0xFF));
        }
        return Fnv1a(bytes).ToString("x16", CultureInfo.InvariantCulture);
    }

    static ulong Fnv1a(IEnumerable<byte> bytes)
    {
        var state = 0xcbf29ce484222325UL;
        foreach (var next in bytes) state = unchecked((state ^ next) * 0x100000001b3UL);
        return state;
    }

    List<DataEntry> EntriesOf(string table) =>
        entries.ContainsKey(table) ? entries[table].OrderBy(entry => entry.Order).ToList() : new List<DataEntry>();

    string ScopeOf(string table, string file) => localTables.Contains(table) ? table + "\0" + file : table;

    List<DataEntry> Index(string table, string scope, List<DataEntry> definitions)
    {
        var byId = byScope[scope] = new Dictionary<string, DataEntry>(StringComparer.Ordinal);
        foreach (var entry in definitions)
        {
            var id = entry.Definition.IdText;
            if (byId.TryGetValue(id, out var first))
            {
                first.Place = entry.Definition.Place;
                first.Clash = $"{DataJson.Show(id)} is already an id in `{table}`, at {first.Definition.Place}";
            }
            else
            {
                byId.Add(id, entry);
            }
        }
        return definitions;
    }

    // References

    public void Later(Action resolve) => pending.Add(resolve);

    public DataEntry Find(string table, DataValue reference)
    {
        if (!byScope.TryGetValue(ScopeOf(table, reference.File), out var byId)) return null;
        return byId.TryGetValue(reference.IdText, out var entry) ? entry : null;
    }

    /// <summary>The last step, once every table is made.</summary>
    public void ResolveReferences()
    {
        foreach (var resolve in pending) resolve();
        foreach (var entry in entries.Values.SelectMany(table => table)) entry.Definition = null;
    }
}
