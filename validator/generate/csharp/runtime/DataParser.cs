/// <summary>Turns a file's text into values. Only Newtonsoft's tokens are used, and none of its conversions.</summary>
internal sealed class DataParser
{
    const int MaxDepth = 64;  // as in gamedata, which also counts the file's own array or object

    readonly DataLoader loader;
    readonly string file;
    readonly JsonTextReader reader;

    DataParser(DataLoader loader, string file, string text)
    {
        this.loader = loader;
        this.file = file;
        reader = new JsonTextReader(new StringReader(text.TrimStart('\uFEFF')))
        {
            DateParseHandling = DateParseHandling.None,
            MaxDepth = MaxDepth,
        };
    }

    public static DataValue Parse(DataLoader loader, string file, string text)
    {
        var parser = new DataParser(loader, file, text);
        try
        {
            parser.Advance();
            var root = parser.Read(null, null);
            if (parser.TryAdvance()) throw root.Error("there is more text after the value");
            return root;
        }
        catch (Exception error) when (error is JsonException || error is FormatException || error is OverflowException)
        {
            throw new DataException(DataJson.Plain(file), DataJson.Plain(error.Message), error);
        }
    }

    DataValue Read(DataValue parent, string key)
    {
        var token = reader.TokenType;
        var value = new DataValue(loader, file, parent, key, token, reader.Value);
        if (token == JsonToken.StartObject)
        {
            while (Advance() != JsonToken.EndObject)
            {
                var name = (string)reader.Value;
                Advance();
                value.Add(Read(value, name));
            }
        }
        else if (token == JsonToken.StartArray)
        {
            while (Advance() != JsonToken.EndArray) value.Add(Read(value, null));
        }
        else if (!IsJson(token, reader.Value))
        {
            throw value.Error("this is not a JSON value");
        }
        return value;
    }

    // Newtonsoft also reads NaN, Infinity, undefined and new Date(...).
    static bool IsJson(JsonToken token, object value)
    {
        if (token == JsonToken.Float) return !double.IsNaN((double)value) && !double.IsInfinity((double)value);
        return token == JsonToken.String || token == JsonToken.Integer
            || token == JsonToken.Boolean || token == JsonToken.Null;
    }

    JsonToken Advance()
    {
        if (TryAdvance()) return reader.TokenType;
        throw new DataException(DataJson.Plain(file), "the text ends too early");
    }

    bool TryAdvance()
    {
        while (reader.Read())
        {
            if (reader.TokenType != JsonToken.Comment) return true;
        }
        return false;
    }
}
