/// <summary>
/// The entries of a table that inherits. It applies no parent, and refuses data in which gamedata would have. What
/// finished data keeps is a family that builds on an entry outside the data, and an abstract entry that must stay.
/// </summary>
internal sealed class DataAncestry
{
    readonly Dictionary<string, DataRelative> byName = new Dictionary<string, DataRelative>();

    public DataIndex Index { get; set; }
    public string ParentKey { get; set; }
    public string AbstractKey { get; set; }
    public string[] ParentTables { get; set; }
    public object[] NoParents { get; set; }
    public bool MayHaveOutsideParents { get; set; }
    public bool MayKeepAbstract { get; set; }

    public DataRelative Find(string name, string file) =>
        byName.TryGetValue(Index.KeyOf(name, file), out var relative) ? relative : null;

    public void Claim(string name, string file, DataRelative relative)
    {
        if (Find(name, file) == null) byName.Add(Index.KeyOf(name, file), relative);
    }

    /// <summary>Before the record is read. With no id, it is an entry only if its abstract key names it.</summary>
    public void Add(DataLoader loader, DataValue record, string id, string defaultId = null)
    {
        var mark = record.Take(AbstractKey);
        var parent = record.Take(ParentKey)?.OrNull();
        var isAbstract = IsSet(mark);
        id = id ?? (isAbstract && mark.IsText ? mark.IdText : defaultId);
        if (id == null || record.Relative != null) return;  // only the outermost entries inherit
        if (parent != null && parent.IsOneOf(NoParents)) parent = null;
        if (parent != null && !MayHaveOutsideParents) throw parent.NeedsBuild("this entry still has a parent");
        var isNamedFile = record.Parent == null && loader.Pattern == record.File;
        if (isAbstract && !MayKeepAbstract && parent == null && !isNamedFile) throw mark.NeedsBuild("this entry is abstract");
        var relative = new DataRelative { Ancestry = this, ParentId = parent?.AsId<string>(), IsAbstract = isAbstract };
        record.Relative = relative;
        Claim(id, record.File, relative);
        if (parent != null) loader.Later(() => RequireOutsideAncestor(loader, relative, parent));
    }

    static bool IsSet(DataValue value)
    {
        if (value?.OrNull() == null) return false;
        return value.IsList || value.IsObject ? value.Members.Any() : !value.IsOneOf(false, 0, "");
    }

    static void RequireOutsideAncestor(DataLoader loader, DataRelative child, DataValue parent)
    {
        var chain = new HashSet<DataRelative>();
        while (child != null && !child.HasOutsideAncestor)
        {
            if (child.ParentId == null || !chain.Add(child)) throw parent.NeedsBuild("this entry still has a parent");
            var next = child.Ancestry.ParentTables
                .Select(table => loader.Ancestry(table).Find(child.ParentId, parent.File))
                .FirstOrDefault(found => found != null);
            child = next == child ? null : next;  // one that names itself builds on an outside entry with its id
        }
        foreach (var relative in chain) relative.HasOutsideAncestor = true;
    }
}

/// <summary>One entry of a table that inherits.</summary>
internal sealed class DataRelative
{
    public DataAncestry Ancestry;
    public string ParentId;
    public bool IsAbstract;
    public bool HasOutsideAncestor;
    public object Value;
}
