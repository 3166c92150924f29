/// <summary>Turns a file's text into values. Only Newtonsoft's tokens are used, and none of its conversions.</summary>
internal sealed class DataParser
{
    const int MaxDepth = 64;  // as in gamedata, which also counts the file's own array or object
    const string Quoted = @"""(?>[^""\\]+|\\.)*""?";

    static readonly Regex Comments = new Regex(
        Quoted + @"|(?<comment>//[^\r\n]*|/\*.*?\*/)|/\*.*", RegexOptions.Singleline);
    static readonly Regex ValueEnds = new Regex(
        "(?>" + Quoted + @"|[\w.+-]+|[\]}])(?<gap>(?=[ \t]*[\r\n]\s*[\w""\[{-]))?", RegexOptions.Singleline);

    readonly DataLoader loader;
    int valuesMade;

    public DataParser(DataLoader loader)
    {
        this.loader = loader;
    }

    public bool AllowsDuplicateKeys { get; set; }
    public bool HasCommentsAnywhere { get; set; }
    public bool HasOptionalCommas { get; set; }

    public int NextOrder() => valuesMade++;

    public DataValue Parse(string file, string text)
    {
        var reader = new JsonTextReader(new StringReader(ForNewtonsoft(text.TrimStart('\uFEFF'))))
        {
            DateParseHandling = DateParseHandling.None,
            MaxDepth = MaxDepth,
        };
        try
        {
            Advance(reader, file);
            var root = Read(reader, file, null, null);
            if (TryAdvance(reader)) throw root.Error("there is more text after the value");
            return root;
        }
        catch (Exception error) when (error is JsonException || error is FormatException || error is OverflowException)
        {
            throw new DataException(DataJson.Plain(file), DataJson.Plain(error.Message), error);
        }
    }

    /// <summary>Gives an object the members of another in place of its own.</summary>
    public void Refill(DataValue record, JToken json)
    {
        var reader = json.CreateReader();
        record.Clear();
        reader.Read();
        ReadMembers(reader, record);
    }

    /// <summary>It reads a comment only in some places, and needs every comma. Line numbers stay as they are.</summary>
    string ForNewtonsoft(string text)
    {
        if ((HasCommentsAnywhere || HasOptionalCommas) && (text.Contains("//") || text.Contains("/*")))
        {
            text = Comments.Replace(text, match => match.Groups["comment"].Success ? Blank(match.Value) : match.Value);
        }
        if (!HasOptionalCommas) return text;
        return ValueEnds.Replace(text, match => match.Groups["gap"].Success ? match.Value + "," : match.Value);
    }

    static string Blank(string comment) => Regex.Replace(comment, @"[^\r\n]", " ");

    DataValue Read(JsonReader reader, string file, DataValue parent, string key)
    {
        var scalar = reader.Value;
        if (scalar is float || scalar is decimal) scalar = Convert.ToDouble(scalar);  // from a game's combiner
        var value = new DataValue(loader, file, parent, key, reader.TokenType, scalar);
        if (value.IsObject || value.IsList) ReadMembers(reader, value);
        else if (!IsJson(reader.TokenType, scalar)) throw value.Error("this is not a JSON value");
        return value;
    }

    void ReadMembers(JsonReader reader, DataValue value)
    {
        while (Advance(reader, value.File) != (value.IsObject ? JsonToken.EndObject : JsonToken.EndArray))
        {
            var key = value.IsObject ? (string)reader.Value : null;
            if (value.IsObject) Advance(reader, value.File);
            value.Add(Read(reader, value.File, value, key));
        }
    }

    // Newtonsoft also reads NaN, Infinity, undefined and new Date(...).
    static bool IsJson(JsonToken token, object value)
    {
        if (token == JsonToken.Float) return !double.IsNaN((double)value) && !double.IsInfinity((double)value);
        return token == JsonToken.String || token == JsonToken.Integer
            || token == JsonToken.Boolean || token == JsonToken.Null;
    }

    static JsonToken Advance(JsonReader reader, string file)
    {
        if (TryAdvance(reader)) return reader.TokenType;
        throw new DataException(DataJson.Plain(file), "the text ends too early");
    }

    static bool TryAdvance(JsonReader reader)
    {
        while (reader.Read())
        {
            if (reader.TokenType != JsonToken.Comment) return true;
        }
        return false;
    }
}
