/// <summary>The entries of one table, by their ids and in the order in which the data has them.</summary>
/// <typeparam name="TId">The type of the ids.</typeparam>
/// <typeparam name="TEntry">The type of the entries.</typeparam>
public partial class Table<TId, TEntry> : IReadOnlyCollection<TEntry>
{
    readonly Dictionary<TId, DataEntry> byId = new Dictionary<TId, DataEntry>();

    internal Table(string name, IReadOnlyList<DataEntry> entries)
    {
        Name = name;
        Ids = entries.Select(entry => entry.Definition.AsId<TId>()).ToArray();
        for (var index = 0; index < entries.Count; index++)
        {
            if (entries[index].IsOnlyAnId) entries[index].Value = Ids[index];
            if (!byId.ContainsKey(Ids[index])) byId.Add(Ids[index], entries[index]);
        }
        Entries = entries.Select(entry => (TEntry)entry.Value).ToArray();
    }

    /// <summary>The table's name in the contract.</summary>
    public string Name { get; }

    /// <summary>The ids, in the order of <see cref="Entries"/>.</summary>
    public IReadOnlyList<TId> Ids { get; }

    /// <summary>The entries, in the order of the contract's files and then as each file has them.</summary>
    public IReadOnlyList<TEntry> Entries { get; }

    /// <summary>The number of entries.</summary>
    public int Count => Entries.Count;

    /// <summary>The entry with this id.</summary>
    /// <exception cref="KeyNotFoundException">There is none.</exception>
    /// <exception cref="DataException">There are two.</exception>
    public TEntry this[TId id] => TryGet(id, out var entry) ? entry : throw Missing(id);

    /// <summary>Whether an entry has this id.</summary>
    public bool ContainsId(TId id) => byId.ContainsKey(id);

    /// <summary>Finds the entry with this id, if there is one.</summary>
    /// <exception cref="DataException">There are two.</exception>
    public bool TryGet(TId id, out TEntry entry)
    {
        var isFound = byId.TryGetValue(id, out var found);
        if (isFound && found.Clash != null) throw new DataException(found.Place, found.Clash);
        entry = isFound ? (TEntry)found.Value : default(TEntry);
        return isFound;
    }

    /// <summary>The entries, in order.</summary>
    public IEnumerator<TEntry> GetEnumerator() => Entries.GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    internal Exception Missing(TId id) => new KeyNotFoundException($"there is no {DataJson.Show(id)} in `{Name}`");
}

/// <summary>A table whose entries travel as their wire index: their position when the ids are sorted.</summary>
/// <typeparam name="TId">The type of the ids.</typeparam>
/// <typeparam name="TEntry">The type of the entries.</typeparam>
public sealed partial class WireTable<TId, TEntry> : Table<TId, TEntry>
{
    readonly Dictionary<TId, int> wireIndexes = new Dictionary<TId, int>();

    internal WireTable(string name, IReadOnlyList<DataEntry> entries) : base(name, entries)
    {
        WireIds = Ids.OrderBy(id => DataJson.Text(id), StringComparer.Ordinal).ToArray();
        for (var index = 0; index < WireIds.Count; index++) wireIndexes[WireIds[index]] = index;
    }

    /// <summary>The id at each wire index. They are in ordinal order, in which an integer counts as text.</summary>
    public IReadOnlyList<TId> WireIds { get; }

    /// <summary>The wire index of the entry with this id.</summary>
    /// <exception cref="KeyNotFoundException">There is none.</exception>
    public int WireIndexOf(TId id) => wireIndexes.TryGetValue(id, out var index) ? index : throw Missing(id);

    /// <summary>The entry with this wire index.</summary>
    /// <exception cref="ArgumentOutOfRangeException">There is none.</exception>
    public TEntry AtWireIndex(int index)
    {
        if (index >= 0 && index < Count) return this[WireIds[index]];
        throw new ArgumentOutOfRangeException(nameof(index), index, $"`{Name}` has {Count} entries");
    }
}

/// <summary>One definition of an id.</summary>
internal sealed class DataEntry
{
    public DataValue Definition;  // the id, where it is written; let go once the data is loaded
    public int Order;
    public object Value;
    public bool IsOnlyAnId;
    public string Place;  // these two are set if the id is defined again
    public string Clash;
}
