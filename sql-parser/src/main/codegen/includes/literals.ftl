SqlNode Constant() :
{
    final String text;
}
{
    ( <UNSIGNED_INTEGER_LITERAL> | <DECIMAL_NUMERIC_LITERAL> | <APPROX_NUMERIC_LITERAL> )
    { return Literals.number(token, getToken(1), getPos()); }
|
    text = Text() { return SqlLiteral.createCharString(text, getPos()); }
|
    <BINARY_STRING_LITERAL> { return Literals.binary(token.image, getPos()); }
|
    ( <TRUE> | <FALSE> ) { return SqlLiteral.createBoolean(token.kind == TRUE, getPos()); }
|
    <NULL> { return SqlLiteral.createNull(getPos()); }
}

String Text() :
{
}
{
    ( <QUOTED_STRING> | <PREFIXED_STRING_LITERAL> | <C_STYLE_ESCAPED_STRING_LITERAL> )
    { return Literals.text(token.image, getPos()); }
}

/** What follows a type's name, as in DATE '2025-01-31'. */
SqlNode TypedLiteral(Token first) :
{
    final String name;
    final String text;
}
{
    name = ZoneSuffix(first.image) text = Text() {
        final DataType type = TypeNames.resolve(name, ImmutableList.<Integer>of(), since(first));
        return Literals.typed(type, text, since(first));
    }
}

/** What follows the word INTERVAL. */
SqlNode Interval(Token first) :
{
    final SqlNode amount;
    String unit = null;
    String lastUnit = null;
}
{
    <#-- A cast after the text is one of the interval. -->
    ( LOOKAHEAD(<QUOTED_STRING>) amount = Constant() | amount = Signed() )
    [
        LOOKAHEAD({ Intervals.isUnit(getToken(1).image) }) unit = IntervalUnit()
        [ <TO> lastUnit = IntervalUnit() ]
    ]
    { return Intervals.node(amount, unit, lastUnit, since(first)); }
}

String IntervalUnit() :
{
    final Token unit;
}
{
    unit = <IDENTIFIER> [ <LPAREN> UnsignedIntLiteral() <RPAREN> ] { return unit.image; }
}

/** What follows the brace of {d '2025-01-31'} or {fn now()}. */
SqlNode JdbcEscape(Token first) :
{
    final DataType type;
    final String text;
    final SqlNode e;
}
{
    LOOKAHEAD({ !at(1, "FN") }) <IDENTIFIER> {
        type = at(0, "D") ? DataType.DATE : at(0, "T") ? DataType.TIME : DataType.TIMESTAMP;
        if (type == DataType.TIMESTAMP && !at(0, "TS")) {
            throw Tokens.unexpected(getToken(1), ":");
        }
    }
    text = Text() <RBRACE> { return Literals.typed(type, text, since(first)); }
|
    <IDENTIFIER> e = Primary() <RBRACE> { return Nodes.escaped(e); }
}
