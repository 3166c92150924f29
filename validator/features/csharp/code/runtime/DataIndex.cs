/// <summary>Finds the entries of one table by any of their names.</summary>
internal sealed class DataIndex
{
    readonly List<DataEntry> entries = new List<DataEntry>();
    readonly List<DataValue> aliases = new List<DataValue>();
    readonly Dictionary<string, DataEntry> byName = new Dictionary<string, DataEntry>();

    public DataIndex(string name)
    {
        Name = name;
    }

    public string Name { get; }
    public string Namespace { get; set; }
    public bool IgnoresCase { get; set; }
    public bool IsLocal { get; set; }
    public DataAncestry Ancestry { get; set; }  // if the table inherits
    public Regex Path { get; set; }  // a file that matches is an entry
    public string PathId { get; set; }  // its id, from the groups of that match
    public IEnumerable<string> Ids => entries.Select(entry => entry.Definition.IdText);

    public string IdFromPath(string file) => Path.IsMatch(file) ? Path.Replace(file, PathId) : null;

    /// <summary>The same for every spelling of an id.</summary>
    public string Canonical(string id)
    {
        if (Namespace != null && id.IndexOf(':') < 0) id = Namespace + ":" + id;
        if (!IgnoresCase) return id;
        // Unicode's case folding differs from lower case for the dotted I, the sharp s and the final sigma.
        var lower = id.Replace("\u0130", "i\u0307").ToLowerInvariant();
        return lower.Replace("\u00df", "ss").Replace("\u1e9e", "ss").Replace('\u03c2', '\u03c3');
    }

    public string KeyOf(string id, string file) => IsLocal ? file + "\0" + Canonical(id) : Canonical(id);

    public DataEntry Find(string id, string file) => byName.TryGetValue(KeyOf(id, file), out var entry) ? entry : null;

    public void Add(DataEntry entry) => entries.Add(entry);

    public void AddAlias(DataValue alias) => aliases.Add(alias);

    /// <summary>Once all the files are read. Gives the entries in the order in which they stand.</summary>
    public List<DataEntry> Complete()
    {
        var inOrder = entries.OrderBy(entry => entry.FileNumber).ThenBy(entry => entry.Record.Order).ToList();
        foreach (var entry in inOrder)
        {
            var first = Claim(entry.Definition, entry);
            if (first == entry) continue;
            first.Place = entry.Definition.Place;
            first.Clash = $"{entry.Definition.Shown} is already an id in `{Name}`, at {first.Definition.Place}";
        }
        var byRecord = aliases.Count == 0 ? null : inOrder.ToLookup(entry => entry.Record);
        foreach (var alias in aliases)
        {
            var record = alias;
            while (record != null && !byRecord.Contains(record)) record = record.Parent;
            if (record != null) Claim(alias, byRecord[record].First());
        }
        return inOrder;
    }

    /// <summary>The tables keep the index, but must not keep all the parsed files with it.</summary>
    public void ForgetTheFiles()
    {
        aliases.Clear();
        foreach (var entry in entries) entry.Definition = entry.Record = null;
    }

    /// <summary>Gives the entry that has the name, which is the first to claim it.</summary>
    DataEntry Claim(DataValue name, DataEntry entry)
    {
        var key = KeyOf(name.IdText, name.File);
        return byName.TryGetValue(key, out var first) ? first : byName[key] = entry;
    }
}

/// <summary>One definition of an id.</summary>
internal sealed class DataEntry
{
    public DataValue Definition;  // the id, where it is written
    public DataValue Record;
    public int FileNumber;
    public object Value;
    public int WireIndex;
    public string Place;  // these two are set if the id is defined again
    public string Clash;
}
