/// <summary>A value in a file while it is loaded. It converts nothing in silence: what does not fit throws.</summary>
internal sealed class DataValue
{
    const double TwoToThe63 = 9223372036854775808.0;

    readonly DataLoader loader;
    readonly DataValue parent;
    readonly string key;  // in an object
    readonly int position;  // in a list
    readonly JsonToken token;
    readonly object scalar;
    readonly List<DataValue> members;
    readonly Dictionary<string, DataValue> byKey;
    bool isTaken;  // by a field of the parent's class
    bool namesNothing;

    public DataValue(DataLoader loader, string file, DataValue parent, string key, JsonToken token, object scalar)
    {
        this.loader = loader;
        this.parent = parent;
        this.key = key;
        this.token = token;
        this.scalar = scalar;
        position = parent == null ? 0 : parent.members.Count;
        File = file;
        Order = loader.NextOrder();
        if (IsObject || IsList) members = new List<DataValue>();
        if (IsObject) byKey = new Dictionary<string, DataValue>(StringComparer.Ordinal);
    }

    public string File { get; }
    public int Order { get; }
    public bool IsBoolean => token == JsonToken.Boolean;
    public bool IsNumber => token == JsonToken.Integer || token == JsonToken.Float;
    public bool IsText => token == JsonToken.String;
    public bool IsList => token == JsonToken.StartArray;
    public bool IsObject => token == JsonToken.StartObject;
    public string Place => DataJson.Plain(parent == null ? File : File + "#" + Pointer);

    string Pointer => parent == null ? "" : parent.Pointer + "/" + Step.Replace("~", "~0").Replace("/", "~1");
    string Step => key ?? DataJson.Text(position);
    string Shown => IsObject ? "an object" : IsList ? "a list" : DataJson.Show(scalar);

    public void Add(DataValue member)
    {
        if (IsObject && byKey.TryGetValue(member.key, out var earlier))
        {
            if (!loader.AllowsDuplicateKeys) throw member.Error("this key is there twice");
            members[members.IndexOf(earlier)] = member;
        }
        else
        {
            members.Add(member);
        }
        if (IsObject) byKey[member.key] = member;
    }

    public DataException Error(string problem) => new DataException(Place, problem);

    public DataException IsNot(string expected) => Error($"this must be {expected}, but is {Shown}");

    // Single values

    public DataValue OrNull() => token == JsonToken.Null ? null : this;

    public bool AsBool() => IsBoolean ? (bool)scalar : throw IsNot("true or false");

    public string AsString() => IsText ? (string)scalar : throw IsNot("text");

    public double AsDouble()
    {
        if (scalar is double number) return number;
        if (scalar is long whole) return whole;
        if (IsNumber && double.TryParse(Digits(), NumberStyles.Float, CultureInfo.InvariantCulture, out number)
            && !double.IsInfinity(number)) return number;
        throw IsNot("a number that fits a double");
    }

    public int AsInt()
    {
        var whole = AsLong();
        return whole >= int.MinValue && whole <= int.MaxValue ? (int)whole : throw IsNot("an integer that fits an int");
    }

    public long AsLong()
    {
        if (scalar is long whole) return whole;
        if (long.TryParse(Digits(), NumberStyles.Integer, CultureInfo.InvariantCulture, out whole)) return whole;
        throw IsNot(Digits() == null ? "an integer" : "an integer that fits a long");
    }

    public ulong AsULong()
    {
        if (ulong.TryParse(Digits(), NumberStyles.Integer, CultureInfo.InvariantCulture, out var whole)) return whole;
        throw IsNot("an integer that fits a ulong");
    }

    /// <summary>A whole number as text, or null for any other value. JSON Schema counts 50.0 as whole.</summary>
    string Digits()
    {
        if (token == JsonToken.Integer) return DataJson.Text(scalar);  // a long or a BigInteger
        if (!(scalar is double number) || number % 1 != 0) return null;
        if (number >= -TwoToThe63 && number < TwoToThe63) return DataJson.Text((long)number);
        return number > 0 && number < 2 * TwoToThe63 ? DataJson.Text((ulong)number) : DataJson.Text(number);
    }

    public JToken AsJson()
    {
        if (IsList) return DataJson.Array(members, member => member.AsJson());
        if (!IsObject) return new JValue(scalar);
        var json = new JObject();
        foreach (var member in members) json[member.key] = member.AsJson();
        return json;
    }

    // Objects

    public DataValue Optional(string name)
    {
        if (!Keys().TryGetValue(name, out var member)) return null;
        member.isTaken = true;
        return member;
    }

    public DataValue Required(string name) => Require(name).Optional(name);

    public DataValue Require(params string[] names)
    {
        var missing = names.FirstOrDefault(name => !Has(name));
        return missing == null ? this : throw Error($"the key `{DataJson.Plain(missing)}` is missing");
    }

    public DataValue Forbid(params string[] names)
    {
        var present = names.FirstOrDefault(Has);
        return present == null ? this : throw byKey[present].Unknown();
    }

    public bool Has(string name) => Keys().ContainsKey(name);

    public bool HasTag(string name, params object[] tags) =>
        Keys().TryGetValue(name, out var tag) && tag.IsOneOf(tags);

    public DataException UnknownTag(string name) => Required(name).Unlisted();

    public DataException Unlisted() => Error($"{Shown} is not one of the values that are allowed here");

    public void RequireExactlyOne(params string[] names)
    {
        if (names.Count(Has) == 1) return;
        throw Error($"this must have exactly one of the keys `{string.Join("`, `", names.Select(DataJson.Plain))}`");
    }

    public void RefuseOtherKeys()
    {
        Keys();
        RefuseOthers();
    }

    public DataValue KeysMatching(params string[] patterns)
    {
        Keys();
        var stranger = Others().FirstOrDefault(member => !patterns.Any(pattern => loader.Matches(pattern, member.key)));
        return stranger == null ? this : throw stranger.Unknown();
    }

    /// <summary>The members that no field has taken. Their keys are ids of the tables, if any are named.</summary>
    public IReadOnlyDictionary<TKey, T> AsMap<TKey, T>(
        Func<DataValue, TKey> readKey, Func<DataValue, T> read, params string[] tables)
    {
        Keys();
        var map = new Dictionary<TKey, T>();
        foreach (var member in Others())
        {
            var name = new DataValue(loader, File, this, member.key, JsonToken.String, member.key);
            var value = read(member);
            map.Add(readKey(name), value);
            foreach (var table in tables)
            {
                loader.Define(table, new DataEntry { Definition = name, Order = member.Order, Value = value });
            }
        }
        return map;
    }

    Dictionary<string, DataValue> Keys() => byKey ?? throw IsNot("an object");

    // Lists

    public DataValue Optional(int index)
    {
        if (index >= Elements().Count) return null;
        members[index].isTaken = true;
        return members[index];
    }

    public DataValue Required(int index) =>
        Optional(index) ?? throw Error($"element {DataJson.Text(index)} is missing");

    public void RefuseOtherElements()
    {
        Elements();
        RefuseOthers();
    }

    /// <summary>The elements that no field has taken.</summary>
    public IReadOnlyList<T> AsList<T>(Func<DataValue, T> read)
    {
        Elements();
        return Others().Select(read).ToArray();
    }

    List<DataValue> Elements() => IsList ? members : throw IsNot("a list");

    IEnumerable<DataValue> Others() => members.Where(member => !member.isTaken);

    void RefuseOthers()
    {
        var stranger = Others().FirstOrDefault();
        if (stranger != null) throw stranger.Unknown();
    }

    DataException Unknown() => Error(key == null ? "the list has too many elements" : "this key is not allowed here");

    // Ids and references

    /// <summary>The id as text, in which the key "7" and the number 7 are the same. Null if it is no id.</summary>
    public string IdText => IsText ? (string)scalar : Digits();

    public TId AsId<TId>()
    {
        if (typeof(TId) == typeof(int)) return (TId)(object)AsInt();
        if (typeof(TId) == typeof(long)) return (TId)(object)AsLong();
        if (typeof(TId) == typeof(ulong)) return (TId)(object)AsULong();
        return (TId)(object)(IdText ?? throw IsNot("text or an integer"));
    }

    /// <summary>This is the id of the record that has it or, where there is none, an entry by itself.</summary>
    public DataValue Defines(string table, object record = null)
    {
        if (IdText == null) return this;
        var order = record == null ? Order : parent.Order;
        var entry = new DataEntry { Definition = this, Order = order, Value = record, IsOnlyAnId = record == null };
        loader.Define(table, entry);
        return this;
    }

    public DataValue NamesNothingIf(params object[] values)
    {
        namesNothing = IsOneOf(values);
        return this;
    }

    public Ref<TId, TEntry> AsRef<TId, TEntry>(params string[] tables)
    {
        if (typeof(TId) == typeof(string)) AsString();
        return Refer<TId, TEntry>(tables);
    }

    public Ref<string, TEntry> AsTextOrIntegerRef<TEntry>(params string[] tables) => Refer<string, TEntry>(tables);

    Ref<TId, TEntry> Refer<TId, TEntry>(string[] tables)
    {
        var reference = new Ref<TId, TEntry>(AsId<TId>(), scalar);
        if (namesNothing) reference.Fail(Place, $"{Shown} means that there is no target");
        else loader.Later(() => Resolve(reference, tables));
        return reference;
    }

    void Resolve<TId, TEntry>(Ref<TId, TEntry> reference, string[] tables)
    {
        var target = tables.Select(table => loader.Find(table, this)).FirstOrDefault(entry => entry != null);
        if (target == null) reference.Fail(Place, $"there is no {Shown} in `{string.Join("` or `", tables)}`");
        else if (target.Clash != null) reference.Fail(target.Place, target.Clash);
        else reference.Resolve((TEntry)target.Value);
    }

    bool IsOneOf(object[] values) =>
        values.Any(value => value is string || value is bool ? value.Equals(scalar) : DataJson.Text(value) == Digits());
}
