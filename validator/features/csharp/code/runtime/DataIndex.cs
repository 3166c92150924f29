/// <summary>Finds the entries of one table by any of their names.</summary>
internal sealed class DataIndex
{
    readonly List<DataEntry> entries = new List<DataEntry>();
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
    public List<DataValue> Aliases { get; } = new List<DataValue>();
    public IEnumerable<string> Ids => entries.Select(entry => entry.Definition.IdText);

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

    /// <summary>The record is the entry as it is written. Where that is the id itself, it needs no value.</summary>
    public void Define(DataValue id, DataValue record, object value)
    {
        if (record.IsAbstractIn(this)) record.Relative.Value = value;
        else entries.Add(new DataEntry { Definition = id, Record = record, Value = value });
    }

    /// <summary>Once all the files are read. Gives the entries in the order in which they stand.</summary>
    public List<DataEntry> Complete()
    {
        var inOrder = entries.OrderBy(entry => entry.Record.Order).ToList();
        foreach (var entry in inOrder)
        {
            entry.Problem = entry.Record.Overflow;
            var first = Claim(entry.Definition, entry);
            if (first == entry) continue;
            var id = entry.Definition;
            first.Problem = id.Error($"{id.Shown} is already an id in `{Name}`, at {first.Definition.Place}");
        }
        var byRecord = Aliases.Count == 0 ? null : inOrder.ToLookup(entry => entry.Record);
        foreach (var alias in Aliases)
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
        Aliases.Clear();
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
    public object Value;
    public int WireIndex;
    public DataException Problem;  // for whoever looks it up: its id is there twice, or its value is beyond a long
}
