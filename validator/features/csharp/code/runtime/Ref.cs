/// <summary>An id in the data, with the entry that it names. Two are equal if their ids are.</summary>
/// <typeparam name="TId">The type of the id.</typeparam>
/// <typeparam name="TEntry">The type of the entry.</typeparam>
public sealed partial class Ref<TId, TEntry> : IEquatable<Ref<TId, TEntry>>
{
    static readonly DataException NotLoaded = new DataException(
        "the game's code", "a reference that was not loaded has no entry; look its id up in the table");

    readonly object written;
    internal TEntry entry;
    internal DataException problem = NotLoaded;  // why there is no entry

    internal Ref(TId id, object written)
    {
        Id = id;
        this.written = written;
    }

    /// <summary>
    /// The id as its entry spells it, even where the data has an alias or another spelling. With no entry, it has the
    /// table's namespace, and is in lower case if the table ignores case.
    /// </summary>
    public TId Id { get; internal set; }

    /// <summary>False for an id that means "no target", is defined outside the data, or is unknown.</summary>
    public bool HasEntry => problem == null;

    /// <summary>The entry that the id names.</summary>
    /// <exception cref="DataException">There is none.</exception>
    public TEntry Entry => HasEntry ? entry : throw problem;

    /// <summary>Lets an id be compared with a reference, or looked up where references are the keys.</summary>
    public static implicit operator Ref<TId, TEntry>(TId id) => id == null ? null : new Ref<TId, TEntry>(id, id);

    /// <summary>Whether the ids are equal.</summary>
    public static bool operator ==(Ref<TId, TEntry> left, Ref<TId, TEntry> right) => Equals(left, right);

    /// <summary>Whether the ids differ.</summary>
    public static bool operator !=(Ref<TId, TEntry> left, Ref<TId, TEntry> right) => !Equals(left, right);

    /// <summary>Whether the ids are equal.</summary>
    public bool Equals(Ref<TId, TEntry> other) =>
        !ReferenceEquals(other, null) && EqualityComparer<TId>.Default.Equals(Id, other.Id);

    /// <summary>Whether it is a reference with an equal id.</summary>
    public override bool Equals(object other) => Equals(other as Ref<TId, TEntry>);

    /// <summary>The hash code of the id.</summary>
    public override int GetHashCode() => Id.GetHashCode();

    /// <summary>The id as text.</summary>
    public override string ToString() => DataJson.Text(Id);

    /// <summary>The id as it was written.</summary>
    public JToken ToJson() => new JValue(written);
}
