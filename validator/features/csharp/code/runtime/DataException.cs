/// <summary>The data does not fit the classes that were generated for it.</summary>
public sealed class DataException : Exception
{
    internal DataException(string place, string problem, Exception cause = null)
        : base(place + ": " + problem, cause)
    {
        Place = place;
    }

    /// <summary>The file and a JSON Pointer into it, as in <c>shop.json#/offers/0/price</c>.</summary>
    public string Place { get; }
}
