/// <summary>One load: it reads the files, gathers the entries of each table, and resolves the references.</summary>
internal sealed class DataLoader
{
    readonly Dictionary<string, DataIndex> indexes = new Dictionary<string, DataIndex>();
    readonly List<Action> pending = new List<Action>();

    public DataLoader(IEnumerable<KeyValuePair<string, string>> textsByFileName)
    {
        Parser = new DataParser(this);
        Files = new DataFiles(textsByFileName, Parser);
    }

    public DataParser Parser { get; }
    public DataFiles Files { get; }
    public DataPart Part { get; } = new DataPart();  // of the class Data, whose keys are the names and globs
    public int ValuesMade { get; set; }
    public string Pattern { get; private set; }  // the name or glob that is being read

    // Files

    public IReadOnlyDictionary<string, T> ReadAll<T>(string glob, string regex, Func<DataValue, T> read) =>
        Files.Pick(regex).ToDictionary(name => name, name => Read(name, read, glob));

    public T Read<T>(string name, Func<DataValue, T> read, string glob = null)
    {
        Pattern = glob ?? name;
        var file = Files.Parse(name);
        var byPath = indexes.Values.Where(index => index.Path != null && index.Path.IsMatch(name))
            .ToDictionary(index => index, index => index.Path.Replace(name, index.PathId));
        foreach (var id in byPath) id.Key.Ancestry?.Add(this, file, id.Value);
        var value = read(file);
        foreach (var id in byPath)
        {
            id.Key.Define(new DataValue(this, name, null, null, JsonToken.String, id.Value), file, value);
        }
        if (file.Overflow != null) Part.Problems[Pattern] = file.Overflow;
        return value;
    }

    // Tables

    public DataIndex Index(string table) =>
        indexes.TryGetValue(table, out var index) ? index : indexes[table] = new DataIndex(table);

    public DataAncestry Ancestry(string table) =>
        Index(table).Ancestry ?? (Index(table).Ancestry = new DataAncestry { Index = Index(table) });

    public Table<TId, TEntry> Table<TId, TEntry>(string name) =>
        new Table<TId, TEntry>(Index(name), Index(name).Complete(), file: null);

    public WireTable<TId, TEntry> WireTable<TId, TEntry>(string name) =>
        new WireTable<TId, TEntry>(Index(name), Index(name).Complete());

    /// <summary>A table for each file that defines any of its ids.</summary>
    public IReadOnlyDictionary<string, Table<TId, TEntry>> LocalTables<TId, TEntry>(string name) =>
        Index(name).Complete().GroupBy(entry => entry.Record.File).ToDictionary(
            file => file.Key, file => new Table<TId, TEntry>(Index(name), file.ToList(), file.Key));

    /// <summary>FNV-1a 64 over the hashes of the tables, each of which is FNV-1a 64 over its sorted ids.</summary>
    public string HashOf(params string[] wireTables)
    {
        var bytes = new List<byte>();
        foreach (var table in wireTables)
        {
            var sorted = Index(table).Ids.OrderBy(id => id, StringComparer.Ordinal);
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

    // References

    public void Later(Action step) => pending.Add(step);

    /// <summary>The last step, once every table is made.</summary>
    public void ResolveReferences()
    {
        foreach (var step in pending) step();
        foreach (var index in indexes.Values) index.ForgetTheFiles();
    }
}
