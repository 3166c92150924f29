/// <summary>Turns a file's text into values. Only Newtonsoft's tokens are used, and none of its conversions.</summary>
internal sealed class DataParser
{
    const int MaxDepth = 64;  // as in gamedata, which also counts the file's own array or object
    const string Advice = " If this is JSON in a dialect that the contract allows, load what `gamedata build` writes.";
    const string Quoted = @"""(?>[^""\\]+|\\.)*""?";

    static readonly Regex Comments = new Regex(
        Quoted + @"|(?<comment>//[^\r\n]*|/\*.*?\*/)|/\*.*", RegexOptions.Singleline);

    readonly DataLoader loader;

    public DataParser(DataLoader loader)
    {
        this.loader = loader;
    }

    public bool HasCommentsAnywhere { get; set; }

    public DataValue Parse(string file, string text)
    {
        var reader = new JsonTextReader(new StringReader(WithoutComments(text.TrimStart('\uFEFF'))))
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
            throw new DataException(DataJson.Plain(file), DataJson.Plain(error.Message) + Advice, error);
        }
    }

    /// <summary>Newtonsoft reads a comment only in some places. Line numbers stay as they are.</summary>
    string WithoutComments(string text)
    {
        if (!HasCommentsAnywhere || !(text.Contains("//") || text.Contains("/*"))) return text;
        return Comments.Replace(text, match => match.Groups["comment"].Success ? Blank(match.Value) : match.Value);
    }

    static string Blank(string comment) => Regex.Replace(comment, @"[^\r\n]", " ");

    DataValue Read(JsonReader reader, string file, DataValue parent, string key)
    {
        var scalar = reader.Value;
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
            if ((reader.TokenType == JsonToken.String || reader.TokenType == JsonToken.PropertyName) && reader.QuoteChar != '"')
            {
                throw new JsonReaderException($"A text at `{reader.Path}` is not in double quotes.");
            }
            if (reader.TokenType != JsonToken.Comment) return true;
        }
        return false;
    }
}
