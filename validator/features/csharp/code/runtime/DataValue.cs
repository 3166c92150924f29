/// <summary>A value in a file while it is loaded. It converts nothing in silence: what does not fit throws.</summary>
internal sealed class DataValue
{
    const double TwoToThe63 = 9223372036854775808.0;

    readonly DataLoader loader;
    readonly JsonToken token;
    readonly object scalar;
    readonly List<DataValue> members;
    readonly Dictionary<string, DataValue> byKey;
    readonly int position;  // among the parent's members
    bool isTaken;  // by a field of the parent's class
    bool namesNothing;
    bool holdsHuge;  // a whole number that a long cannot hold, at or below this
    DataRelative relative;
    DataPart part;

    public DataValue(DataLoader loader, string file, DataValue parent, string key, JsonToken token, object scalar)
    {
        this.loader = loader;
        this.token = token;
        this.scalar = scalar;
        position = parent?.members.Count ?? 0;
        File = file;
        Parent = parent;
        Key = key;
        Order = loader.ValuesMade++;
        if (IsObject || IsList) members = new List<DataValue>();
        if (IsObject) byKey = new Dictionary<string, DataValue>();
        var isHuge = scalar is double number ? number < -TwoToThe63 || number >= TwoToThe63 : IsNumber && !(scalar is long);
        for (var holder = this; isHuge && holder != null; holder = holder.Parent) holder.holdsHuge = true;
    }

    public string File { get; }
    public DataValue Parent { get; }
    public string Key { get; }  // in an object
    public int Order { get; }  // among the values of all the files
    public DataException Overflow { get; private set; }  // if what was made of this stands in for a number beyond a long
    public IEnumerable<DataValue> Members => members;
    public bool IsBoolean => token == JsonToken.Boolean;
    public bool IsNumber => token == JsonToken.Integer || token == JsonToken.Float;
    public bool IsText => token == JsonToken.String;
    public bool IsList => token == JsonToken.StartArray;
    public bool IsObject => token == JsonToken.StartObject;
    public string Place => DataJson.Plain(Parent == null ? File : File + "#" + Pointer);
    public string Shown => IsObject ? "an object" : IsList ? "a list" : DataJson.Show(scalar);

    string Pointer => Parent == null ? "" : Parent.Pointer + "/" + Step.Replace("~", "~0").Replace("/", "~1");
    string Step => Key ?? DataJson.Text(position);

    public void Add(DataValue member)
    {
        if (IsObject && byKey.ContainsKey(member.Key)) throw member.NeedsBuild("this key is there twice");
        if (IsObject) byKey.Add(member.Key, member);
        members.Add(member);
    }

    public DataException NeedsBuild(string problem) =>
        Error(problem + "; load the finished data, which `gamedata build` writes");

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
        var whole = Whole();
        return whole >= int.MinValue && whole <= int.MaxValue ? (int)whole : throw IsNot("an integer that fits an int");
    }

    /// <summary>
    /// The check sets a plain integer no limit, so one beyond a long must load. It gives 0, which the game never sees:
    /// the nearest property around it throws, and so does a table that would hand it out.
    /// </summary>
    public long AsLong()
    {
        if (Whole() is long whole) return whole;
        var error = IsNot("an integer that fits a long");
        for (var value = this; value != null && value.part == null; value = value.Parent)
        {
            value.Overflow = error;
            if (value.Parent?.part != null) value.Parent.part.Problems[value.isTaken ? value.Key : DataPart.OtherKeys] = error;
        }
        return 0;
    }

    /// <summary>Null if it is beyond a long.</summary>
    long? Whole()
    {
        if (scalar is long whole) return whole;
        var digits = Digits() ?? throw IsNot("an integer");
        return long.TryParse(digits, NumberStyles.Integer, CultureInfo.InvariantCulture, out whole) ? whole : (long?)null;
    }

    public ulong AsUlong()
    {
        if (ulong.TryParse(Digits(), NumberStyles.Integer, CultureInfo.InvariantCulture, out var whole)) return whole;
        throw IsNot("an integer that fits a ulong");
    }

    /// <summary>A whole number as text, or null for any other value. JSON Schema counts 50.0 as whole.</summary>
    string Digits()
    {
        if (token == JsonToken.Integer) return DataJson.Text(scalar);  // a long or a BigInteger
        return scalar is double number && number % 1 == 0 ? DigitsOf(number) : null;
    }

    /// <summary>All of them, as gamedata has the id 1e30. Mono's own formats round to 17 digits.</summary>
    static string DigitsOf(double whole)
    {
        if (whole < 0) return "-" + DigitsOf(-whole);
        if (whole < TwoToThe63) return DataJson.Text((long)whole);
        var digits = ("0" + DigitsOf(whole / 2)).ToCharArray();
        for (int at = digits.Length - 1, carry = 0; at >= 0; at--)
        {
            var doubled = 2 * (digits[at] - '0') + carry;
            digits[at] = (char)('0' + doubled % 10);
            carry = doubled / 10;
        }
        return new string(digits).TrimStart('0');
    }

    public JToken AsJson()
    {
        if (IsList) return DataJson.Array(members, member => member.AsJson());
        return IsObject ? DataJson.Object(byKey, key => key, member => member.AsJson()) : new JValue(scalar);
    }

    // Entries that inherit

    /// <summary>The entry that this is or is in, if its table inherits.</summary>
    public DataRelative Relative
    {
        get => relative ?? Parent?.Relative;
        set => relative = value;
    }

    /// <summary>Whether it may lack required keys. What is in a list is whole, since a list does not merge.</summary>
    public bool IsPartial => Merging != null && (Merging.IsAbstract || Merging.ParentId != null);

    DataRelative Merging => relative ?? (Parent != null && Parent.IsObject ? Parent.Merging : null);
    bool IsRemoval => token == JsonToken.Null && Parent.IsObject && Parent.Merging?.ParentId != null;

    public bool IsAbstractIn(DataIndex table) => relative?.IsAbstract == true && relative.Ancestry.Index == table;

    public DataValue AsEntry(string table, string idKey, string defaultId = null)
    {
        loader.Ancestry(table).Add(loader, this, At(idKey)?.IdText, defaultId);
        return this;
    }

    /// <summary>For a record whose class has no property for its id.</summary>
    public T Defining<T>(T record, string table, string idKey, object defaultId = null)
    {
        (defaultId == null ? Optional(idKey) : OrDefault(idKey, defaultId))?.Defines(table, record);
        return record;
    }

    public DataPart AsPart(object record)
    {
        if (!IsObject || (!IsPartial && !holdsHuge)) return null;
        if (relative != null) relative.Value = record;
        return part = new DataPart { Json = (JObject)AsJson() };
    }

    /// <summary>Whether it is partial, and lacks this required key. The key's property will then throw.</summary>
    public bool Lacks(string name)
    {
        if (!IsPartial || Has(name)) return false;
        var problem = $"`{DataJson.Plain(name)}` is not given: the entry has a parent or is abstract";
        if (part != null) part.Problems[name] = Error(problem);
        return true;
    }

    // Objects

    /// <summary>Null if there is no such member, even because this is no object.</summary>
    public DataValue At(string name) =>
        IsObject && name != null && byKey.TryGetValue(name, out var member) ? member : null;

    /// <summary>The key may be here, though no class has it.</summary>
    public DataValue Take(string name) => At(name) == null ? null : Optional(name);

    public DataValue Optional(string name)
    {
        if (!Keys().TryGetValue(name, out var member)) return null;
        member.isTaken = true;
        return member.IsRemoval ? null : member;
    }

    public DataValue Required(string name) => Optional(name) ?? throw Missing(name);

    /// <summary>The member, or else the default, which is text or an integer.</summary>
    public DataValue OrDefault(string name, object id)
    {
        if (id is int small) id = (long)small;  // as the parser gives it
        var type = id is string ? JsonToken.String : JsonToken.Integer;
        return Optional(name) ?? new DataValue(loader, File, this, name, type, id);
    }

    public DataValue Require(params string[] names)
    {
        var missing = names.FirstOrDefault(name => !Lacks(name) && !Has(name));
        return missing == null ? this : throw Missing(missing);
    }

    public DataValue Forbid(params string[] names)
    {
        Refuse(OtherKeys().Where(member => names.Contains(member.Key)));
        return this;
    }

    public bool Has(string name) => Keys().TryGetValue(name, out var member) && !member.IsRemoval;

    public bool HasTag(string name, params object[] tags) =>
        Keys().TryGetValue(name, out var tag) && tag.IsOneOf(tags);

    public DataException Unlisted() => Error($"{Shown} is not one of the values that are allowed here");

    public void RequireExactlyOne(params string[] names)
    {
        if (names.Count(Has) == 1) return;
        throw Error($"this must have exactly one of the keys `{string.Join("`, `", names.Select(DataJson.Plain))}`");
    }

    public void RefuseOtherKeys()
    {
        if (Merging?.ParentId == null) Refuse(OtherKeys());  // or else they may be for the game's own way to merge
    }

    public DataValue KeysMatching(params string[] patterns)
    {
        const RegexOptions dialect = RegexOptions.ECMAScript;
        Refuse(OtherKeys().Where(member => !patterns.Any(pattern => Regex.IsMatch(member.Key, pattern, dialect))));
        return this;
    }

    /// <summary>The members that no field has taken. Their keys are ids of the tables, if any are named.</summary>
    public IReadOnlyDictionary<TKey, T> AsMap<TKey, T>(
        Func<DataValue, TKey> readKey, Func<DataValue, T> read, params string[] tables)
    {
        var map = new Dictionary<TKey, T>();
        foreach (var member in OtherKeys())
        {
            var name = new DataValue(loader, File, this, member.Key, JsonToken.String, member.Key);
            var key = readKey(name);
            foreach (var table in tables) loader.Index(table).Ancestry?.Add(loader, member, member.Key);
            var value = read(member);
            foreach (var table in tables) loader.Index(table).Define(name, member, value);
            // A key that is a reference has its id only once it is resolved.
            loader.Later(() =>
            {
                if (map.ContainsKey(key)) throw name.Error("an earlier key names the same entry");
                map.Add(key, value);
            });
        }
        return map;
    }

    Dictionary<string, DataValue> Keys() => byKey ?? throw IsNot("an object");

    IEnumerable<DataValue> OtherKeys() => IsObject ? Untaken(members) : throw IsNot("an object");

    DataException Missing(string name) => Error($"the key `{DataJson.Plain(name)}` is missing");

    // Lists

    public DataValue Optional(int index)
    {
        if (index >= Elements().Count) return null;
        members[index].isTaken = true;
        return members[index];
    }

    public DataValue Required(int index) =>
        Optional(index) ?? throw Error($"element {DataJson.Text(index)} is missing");

    public void RefuseOtherElements() => Refuse(Untaken(Elements()));

    /// <summary>The elements that no field has taken.</summary>
    public IReadOnlyList<T> AsList<T>(Func<DataValue, T> read) => Untaken(Elements()).Select(read).ToArray();

    List<DataValue> Elements() => IsList ? members : throw IsNot("a list");

    static IEnumerable<DataValue> Untaken(List<DataValue> some) => some.Where(one => !one.isTaken && !one.IsRemoval);

    void Refuse(IEnumerable<DataValue> strangers)
    {
        var first = strangers.FirstOrDefault();
        if (first == null) return;
        throw first.Error(IsList ? "the list has too many elements" : "this key is not allowed here");
    }

    // Ids and references

    /// <summary>The id as text, in which the key "7" and the number 7 are the same. Null if it is no id.</summary>
    public string IdText => IsText ? (string)scalar : Digits();

    public TId AsId<TId>()
    {
        if (typeof(TId) == typeof(int)) return (TId)(object)AsInt();
        if (typeof(TId) == typeof(long)) return (TId)(object)AsLong();
        if (typeof(TId) == typeof(ulong)) return (TId)(object)AsUlong();
        return (TId)(object)(IdText ?? throw IsNot("text or an integer"));
    }

    /// <summary>This is the id of the record that has it or, where there is none, an entry by itself.</summary>
    public DataValue Defines(string table, object record = null)
    {
        if (IdText != null) loader.Index(table).Define(this, record == null ? this : Parent, record);
        return this;
    }

    public DataValue IsAliasIn(string table)
    {
        if (IdText == null) return this;
        var index = loader.Index(table);
        index.Aliases.Add(this);
        if (index.Ancestry != null && Relative?.Ancestry == index.Ancestry) index.Ancestry.Claim(IdText, File, Relative);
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
        if (namesNothing) reference.problem = Error($"{Shown} means that there is no target");
        else loader.Later(() => Resolve(reference, tables));
        return reference;
    }

    void Resolve<TId, TEntry>(Ref<TId, TEntry> reference, string[] tables)
    {
        var target = tables.Select(table => loader.Index(table).Find(IdText, File)).FirstOrDefault(one => one != null);
        if (target == null)
        {
            if (IsText) reference.Id = (TId)(object)loader.Index(tables[0]).Canonical(IdText);
            reference.problem = Error($"there is no {Shown} in `{string.Join("` or `", tables)}`");
            return;
        }
        var id = target.Definition;
        var isOfItsType = reference.Id is string || (id.IsNumber && (reference.Id is ulong || !id.holdsHuge));
        if (isOfItsType) reference.Id = id.AsId<TId>();
        reference.problem = target.Problem;
        reference.entry = (TEntry)target.Value;
    }

    public bool IsOneOf(params object[] values) =>
        values.Any(value => value is string || value is bool ? value.Equals(scalar) : DataJson.Text(value) == Digits());
}
