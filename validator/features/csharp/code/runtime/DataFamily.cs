/// <summary>Does what the contract's <c>@combine</c> does: makes an entry from its parent and its own record.</summary>
/// <param name="table">The entry's table.</param>
/// <param name="parent">The finished parent, without its id, aliases, parent key and abstract key.</param>
/// <param name="child">The entry as it is written.</param>
/// <returns>The finished entry. It may be either of the two, changed: each is a copy.</returns>
public delegate JObject DataCombiner(string table, JObject parent, JObject child);

/// <summary>How the entries at one place in the files inherit.</summary>
internal sealed class DataLineage
{
    public string Table { get; set; }
    public string IdKey { get; set; }  // with none, an entry's id is its key or its file's path
    public string DefaultId { get; set; }
    public string ParentKey { get; set; }
    public string AbstractKey { get; set; }
    public string[] OwnKeys { get; set; } = { };  // these are not inherited
    public string[] AliasKeys { get; set; } = { };
    public string[] ParentTables { get; set; } = { };
    public object[] NoParents { get; set; } = { };
    public bool MayLackParent { get; set; }  // it may be outside the data
    public DataCombiner Combine { get; set; }
}

/// <summary>Applies each entry's parent to it, before the classes read the files.</summary>
internal sealed class DataFamily
{
    sealed class Member
    {
        public DataValue Record;
        public DataLineage Lineage;
        public bool IsFinished;
    }

    readonly DataLoader loader;
    readonly List<Member> members = new List<Member>();
    readonly Dictionary<string, Member> byName = new Dictionary<string, Member>();

    public DataFamily(DataLoader loader)
    {
        this.loader = loader;
    }

    public void Add(IEnumerable<DataValue> records, DataLineage lineage)
    {
        foreach (var record in records)
        {
            var id = IdOf(record, lineage);
            if (id == null) continue;
            record.IsAbstract = IsSet(record.At(lineage.AbstractKey));
            members.Add(new Member { Record = record, Lineage = lineage });
            Claim(id, members[members.Count - 1]);
        }
    }

    public void Finish()
    {
        foreach (var member in members)
        {
            var written = member.Lineage.AliasKeys.Select(member.Record.At).Where(value => value != null);
            foreach (var alias in written.Concat(written.Elements())) Claim(alias.IdText, member);
        }
        foreach (var member in members) FinishWithAncestors(member);
    }

    string IdOf(DataValue record, DataLineage lineage)
    {
        if (lineage.IdKey == null) return record.Key ?? loader.Index(lineage.Table).IdFromPath(record.File);
        if (!record.IsObject) return null;
        if (record.Has(lineage.IdKey)) return record.At(lineage.IdKey).IdText;
        var name = record.At(lineage.AbstractKey);
        return IsSet(name) && name.IsText ? name.IdText : lineage.DefaultId;
    }

    static bool IsSet(DataValue value)
    {
        if (value?.OrNull() == null) return false;
        return value.IsList || value.IsObject ? value.Members.Any() : !value.IsOneOf(false, 0, "");
    }

    string KeyOf(string table, string id, Member seenFrom) =>
        table + "\0" + loader.Index(table).KeyOf(id, seenFrom.Record.File);

    void Claim(string name, Member member)
    {
        var key = name == null ? null : KeyOf(member.Lineage.Table, name, member);
        if (key != null && !byName.ContainsKey(key)) byName.Add(key, member);
    }

    /// <summary>It climbs to the first finished ancestor and comes down again, so a chain may be long.</summary>
    void FinishWithAncestors(Member member)
    {
        var chain = new List<Member>();
        var seen = new HashSet<Member>();
        for (; member != null && !member.IsFinished; member = ParentOf(member))
        {
            if (!seen.Add(member)) throw ParentNameOf(member).Error("this entry is its own ancestor");
            chain.Add(member);
        }
        for (var index = chain.Count - 1; index >= 0; index--)
        {
            Apply(member, chain[index]);
            member = chain[index];
        }
    }

    static DataValue ParentNameOf(Member child)
    {
        var name = child.Record.At(child.Lineage.ParentKey)?.OrNull();
        return name == null || name.IsOneOf(child.Lineage.NoParents) ? null : name;
    }

    Member ParentOf(Member child)
    {
        var name = ParentNameOf(child);
        if (name == null) return null;
        var keys = child.Lineage.ParentTables.Select(table => KeyOf(table, name.AsId<string>(), child));
        var parent = keys.Where(byName.ContainsKey).Select(key => byName[key]).FirstOrDefault();
        // An entry that names itself builds on one with its id that is outside the data.
        if (child.Lineage.MayLackParent) return parent == child ? null : parent;
        return parent ?? throw name.Error($"there is no {name.Shown} in `{child.Lineage.Table}` to inherit from");
    }

    void Apply(Member parent, Member child)
    {
        var record = child.Record;
        if (ParentNameOf(child) != null)
        {
            var inherited = parent?.Record.AsJson() as JObject;
            foreach (var key in child.Lineage.OwnKeys) inherited?.Remove(key);
            var isCombined = child.Lineage.Combine != null && inherited != null;
            loader.Parser.Refill(record, isCombined ? Combine(inherited, child) : Merge(inherited, record.AsJson()));
        }
        record.Tolerate(child.Lineage.ParentKey);
        record.Tolerate(child.Lineage.AbstractKey);
        child.IsFinished = true;
    }

    /// <summary>Whatever the game's function does, the entry stays the one that it was.</summary>
    static JToken Combine(JObject inherited, Member child)
    {
        var record = child.Record;
        var entry = child.Lineage.Combine(child.Lineage.Table, inherited, (JObject)record.AsJson());
        if (entry == null) throw record.Error("the combiner gave null for this entry");
        foreach (var key in child.Lineage.OwnKeys.Where(record.Has)) entry[key] = record.At(key).AsJson();
        return entry;
    }

    /// <summary>RFC 7396: objects merge by key, null removes, and all else replaces.</summary>
    static JToken Merge(JToken earlier, JToken later)
    {
        if (!(later is JObject patch)) return later;
        var merged = earlier as JObject ?? new JObject();
        foreach (var member in patch)
        {
            if (member.Value.Type == JTokenType.Null) merged.Remove(member.Key);
            else merged[member.Key] = Merge(merged[member.Key], member.Value);
        }
        return merged;
    }
}

/// <summary>The steps from a file to the entries in it. Each passes over the values of another type.</summary>
internal static class DataSteps
{
    public static IEnumerable<DataValue> Under(this IEnumerable<DataValue> values, string key) =>
        values.Select(value => value.At(key)).Where(member => member != null);

    public static IEnumerable<DataValue> Elements(this IEnumerable<DataValue> values) =>
        values.Where(value => value.IsList).SelectMany(list => list.Members);

    public static IEnumerable<DataValue> MapValues(this IEnumerable<DataValue> values) =>
        values.Where(value => value.IsObject).SelectMany(map => map.Members);

    public static IEnumerable<DataValue> WithTag(
        this IEnumerable<DataValue> values, string key, params object[] tags) =>
        values.Where(value => value.IsObject && value.HasTag(key, tags));

    public static IEnumerable<DataValue> WithoutTag(
        this IEnumerable<DataValue> values, string key, params object[] tags) =>
        values.Where(value => value.IsObject && !value.HasTag(key, tags));
}
