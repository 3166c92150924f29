/// <summary>One load: it reads the files, gathers the entries of each table, and resolves the references.</summary>
internal sealed class DataLoader
{
    readonly Dictionary<string, DataIndex> indexes = new Dictionary<string, DataIndex>();
    readonly List<DataIndex> withPaths = new List<DataIndex>();
    readonly List<Action> pending = new List<Action>();
    int filesRead;

    public DataLoader(IEnumerable<KeyValuePair<string, string>> textsByFileName)
    {
        Parser = new DataParser(this);
        Files = new DataFiles(textsByFileName, Parser);
    }

    public DataParser Parser { get; }
    public DataFiles Files { get; }

    // Files

    public T Read<T>(string name, Func<DataValue, T> read) => Read(Files.Matching(name).Single(), read);

    public IReadOnlyDictionary<string, T> ReadAll<T>(string glob, Func<DataValue, T> read) =>
        Files.Matching(glob).ToDictionary(file => file.File, file => Read(file, read));

    T Read<T>(DataValue file, Func<DataValue, T> read)
    {
        filesRead++;
        foreach (var index in withPaths)
        {
            var id = index.IdFromPath(file.File);
            if (id != null) index.Ancestry?.Add(this, file, id);
        }
        var value = read(file);
        foreach (var index in withPaths)
        {
            var id = index.IdFromPath(file.File);
            if (id == null) continue;
            Define(index.Name, new DataValue(this, file.File, null, null, JsonToken.String, id), file, value);
        }
        return value;
    }

    // Tables

    /// <summary>For a table that is not a plain one, before any file is read.</summary>
    public void Declare(DataIndex index)
    {
        indexes.Add(index.Name, index);
        if (index.Path != null) withPaths.Add(index);
    }

    public void Declare(string table, DataAncestry ancestry)
    {
        ancestry.Index = Index(table);
        ancestry.Index.Ancestry = ancestry;
    }

    public DataIndex Index(string table) =>
        indexes.TryGetValue(table, out var index) ? index : indexes[table] = new DataIndex(table);

    /// <summary>The record is the entry as it is written. Where that is the id itself, it needs no value.</summary>
    public void Define(string table, DataValue id, DataValue record, object value)
    {
        var entry = new DataEntry { Definition = id, Record = record, Value = value, FileNumber = filesRead };
        if (record.IsAbstractIn(table)) record.Relative.Value = value;
        else Index(table).Add(entry);
    }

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
