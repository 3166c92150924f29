/// <summary>The entries of one table, by their ids and in the order in which the data has them.</summary>
/// <typeparam name="TId">The type of the ids.</typeparam>
/// <typeparam name="TEntry">The type of the entries.</typeparam>
public partial class Table<TId, TEntry> : IReadOnlyCollection<TEntry>
{
    readonly Dictionary<TId, DataEntry> byId = new Dictionary<TId, DataEntry>();  // so that a look-up makes no garbage
    readonly DataIndex index;
    readonly string file;  // of a local table
    readonly TId[] ids;
    readonly TEntry[] values;
    readonly DataException idOverflow, entryOverflow;  // the first that is beyond a long

    internal Table(DataIndex index, List<DataEntry> entries, string file)
    {
        this.index = index;
        this.file = file;
        ids = entries.Select(entry => entry.Definition.AsId<TId>()).ToArray();
        for (var at = 0; at < entries.Count; at++)
        {
            var entry = entries[at];
            if (entry.Record == entry.Definition) entry.Value = ids[at];
            if (entry.Definition.Overflow == null) byId[ids[at]] = index.Find(entry.Definition.IdText, file);
            idOverflow = idOverflow ?? entry.Definition.Overflow;
            entryOverflow = entryOverflow ?? entry.Record.Overflow;
        }
        values = entries.Select(entry => (TEntry)entry.Value).ToArray();
    }

    /// <summary>The table's name in the contract.</summary>
    public string Name => index.Name;

    /// <summary>The ids, in the order of <see cref="Entries"/>.</summary>
    public IReadOnlyList<TId> Ids => OfIds(ids);

    /// <summary>The entries, in the order of the contract's files and then as each file has them.</summary>
    public IReadOnlyList<TEntry> Entries => entryOverflow == null ? values : throw entryOverflow;

    /// <summary>The number of entries.</summary>
    public int Count => values.Length;

    /// <summary>The entry with this id, in any of its spellings, or with this alias.</summary>
    /// <exception cref="KeyNotFoundException">There is none.</exception>
    /// <exception cref="DataException">There are two.</exception>
    public TEntry this[TId id] => TryGet(id, out var entry) ? entry : throw Missing(id);

    /// <summary>Whether an entry has this id.</summary>
    public bool ContainsId(TId id) => Find(id) != null;

    /// <summary>Finds the entry with this id, if there is one.</summary>
    /// <exception cref="DataException">There are two.</exception>
    public bool TryGet(TId id, out TEntry entry)
    {
        var found = Find(id);
        if (found?.Problem != null) throw found.Problem;
        entry = found == null ? default(TEntry) : (TEntry)found.Value;
        return found != null;
    }

    /// <summary>The id of the parent that the game must still apply to this entry, or null if it is whole.</summary>
    /// <exception cref="KeyNotFoundException">There is no such entry, not even an abstract one.</exception>
    public string ParentOf(TId id)
    {
        var relative = index.Ancestry?.Find(DataJson.Text(id), file);
        return relative != null || ContainsId(id) ? relative?.ParentId : throw Missing(id);
    }

    /// <summary>Finds an abstract entry that the finished data has kept. The table does not count those.</summary>
    public bool TryGetAbstract(TId id, out TEntry entry)
    {
        var relative = index.Ancestry?.Find(DataJson.Text(id), file);
        var isFound = relative != null && relative.IsAbstract;
        entry = isFound ? (TEntry)relative.Value : default(TEntry);
        return isFound;
    }

    /// <summary>The entries, in order.</summary>
    public IEnumerator<TEntry> GetEnumerator() => Entries.GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    internal TId[] OfIds(TId[] all) => idOverflow == null ? all : throw idOverflow;

    internal DataEntry Find(TId id) =>
        byId.TryGetValue(id, out var entry) ? entry : index.Find(DataJson.Text(id), file);

    internal Exception Missing(TId id) => new KeyNotFoundException($"there is no {DataJson.Show(id)} in `{Name}`");
}

/// <summary>A table whose entries travel as their wire index: their position when the ids are sorted.</summary>
/// <typeparam name="TId">The type of the ids.</typeparam>
/// <typeparam name="TEntry">The type of the entries.</typeparam>
public sealed partial class WireTable<TId, TEntry> : Table<TId, TEntry>
{
    readonly TId[] wireIds;

    internal WireTable(DataIndex index, List<DataEntry> entries) : base(index, entries, file: null)
    {
        var sorted = entries.Select(entry => entry.Definition).OrderBy(id => id.IdText, StringComparer.Ordinal).ToList();
        wireIds = sorted.Select(id => id.AsId<TId>()).ToArray();
        for (var at = 0; at < sorted.Count; at++) index.Find(sorted[at].IdText, file: null).WireIndex = at;
    }

    /// <summary>The id at each wire index. They are in ordinal order, in which an integer counts as text.</summary>
    public IReadOnlyList<TId> WireIds => OfIds(wireIds);

    /// <summary>The wire index of the entry with this id.</summary>
    /// <exception cref="KeyNotFoundException">There is none.</exception>
    public int WireIndexOf(TId id) => Find(id)?.WireIndex ?? throw Missing(id);

    /// <summary>The entry with this wire index.</summary>
    /// <exception cref="ArgumentOutOfRangeException">There is none.</exception>
    public TEntry AtWireIndex(int index)
    {
        if (index >= 0 && index < Count) return this[WireIds[index]];
        throw new ArgumentOutOfRangeException(nameof(index), index, $"`{Name}` has {Count} entries");
    }
}
