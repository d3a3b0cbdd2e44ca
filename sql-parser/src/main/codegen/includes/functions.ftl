<#--
  Calls. A function with syntax of its own, such as EXTRACT, becomes a plain call by name, so that
  the operator table decides alone what exists.
-->
SqlNode NameOrCall() :
{
    final Token first = getToken(1);
    final SqlIdentifier name;
    final SqlNode e;
}
{
    name = CompoundIdentifier()
    (
        LOOKAHEAD({ at(0, "INTERVAL") && atIntervalAmount() })
        e = Interval(first)
    |
        LOOKAHEAD({ (getToken(1).kind == QUOTED_STRING || atZoneSuffix())
            && TypeNames.isKnown(getToken(0).image) })
        e = TypedLiteral(first)
    |
        e = Call(first, name)
    |
        LOOKAHEAD({ at(0, "MAP") && at(1, "{") }) e = MapLiteral(first)
    |
        { e = Nodes.name(name); }
    )
    { return e; }
}

SqlNode Call(Token first, SqlIdentifier name) :
{
    final String word = name.toString().toUpperCase(Locale.ROOT);
    final SqlNode e;
}
{
    <LPAREN>
    (
        LOOKAHEAD({ word.equals("EXISTS") }) e = Exists(first)
    |   LOOKAHEAD({ word.equals("TRY_CAST") || word.equals("SAFE_CAST") }) e = CastArguments(first, true)
    |   LOOKAHEAD({ word.equals("CONVERT") }) e = Convert(first)
    |   LOOKAHEAD({ word.equals("EXTRACT") }) e = Extract(first)
    |   LOOKAHEAD({ word.equals("POSITION") }) e = Position(first)
    |   LOOKAHEAD({ word.equals("TRIM") }) e = Trim(first)
    |   LOOKAHEAD({ word.equals("STRUCT_PACK") || word.equals("STRUCT") }) e = StructArguments(first)
    |   e = PlainCall(first, name)
    )
    { return e; }
}

SqlNode Exists(Token first) :
{
    final SqlNode query;
}
{
    { descend(); } query = OrderedQueryOrExpr(ExprContext.ACCEPT_QUERY) <RPAREN> {
        depth--;
        return Nodes.call(SqlStdOperatorTable.EXISTS, since(first), Nodes.query(query));
    }
}

SqlNode CastArguments(Token first, boolean lenient) :
{
    final Token as;
    final SqlNode e;
    final DataType type;
}
{
    e = Expression(ExprContext.ACCEPT_SUB_QUERY) as = <AS> type = Type() <RPAREN> {
        final SqlOperator cast = lenient ? Operators.tryCast(type) : Operators.cast(type);
        return TypeNames.cast(e, cast, type, roundings, as.next, since(first));
    }
}

/** JDBC's spelling of a cast: CONVERT(x, SQL_INTEGER). */
SqlNode Convert(Token first) :
{
    final SqlNode e;
    final DataType type;
}
{
    e = Expression(ExprContext.ACCEPT_SUB_QUERY) <COMMA> type = Type() <RPAREN>
    { return TypeNames.rounded(Nodes.call(Operators.cast(type), since(first), e), roundings); }
}

SqlNode Extract(Token first) :
{
    final String field;
    final SqlNode e;
}
{
    ( field = Identifier() | field = Text() ) <FROM> e = Expression(ExprContext.ACCEPT_SUB_QUERY) <RPAREN>
    { return Nodes.function("date_part", since(first), SqlLiteral.createCharString(field.toLowerCase(Locale.ROOT), since(first)), e); }
}

SqlNode Position(Token first) :
{
    final SqlNode sought;
    final SqlNode text;
}
{
    sought = Concatenation() ( <IN> | <COMMA> ) text = Expression(ExprContext.ACCEPT_SUB_QUERY) <RPAREN>
    { return Nodes.function("strpos", since(first), text, sought); }
}

SqlNode Trim(Token first) :
{
    String name = "trim";
    final List<SqlNode> arguments = new ArrayList<SqlNode>();
    final SqlNode text;
}
{
    [ <BOTH> | <LEADING> { name = "ltrim"; } | <TRAILING> { name = "rtrim"; } ]
    [ AddExpressions(arguments, ExprContext.ACCEPT_SUB_QUERY) ]
    [ <FROM> text = Expression(ExprContext.ACCEPT_SUB_QUERY) { arguments.add(0, text); } ]
    <RPAREN> { return Nodes.function(new SqlIdentifier(name, since(first)), null, arguments, since(first)); }
}

SqlNode PlainCall(Token first, SqlIdentifier name) :
{
    final List<SqlNode> arguments = new ArrayList<SqlNode>();
    SqlLiteral quantifier = null;
    SqlNodeList order = null;
    Pair<SqlParserPos, SqlOperator> nulls = null;
    final SqlIdentifier unit;
    SqlNode call;
    SqlNode e;
}
{
    [
        <STAR> { arguments.add(SqlIdentifier.star(getPos())); }
    |
        [ quantifier = AllOrDistinct() ]
        AddExpression(arguments, ExprContext.ACCEPT_SUB_QUERY)
        (
            <TO> unit = SimpleIdentifier() <RPAREN> { return Nodes.floor(name, arguments.get(0), unit, since(first)); }
        |
            ( <COMMA> AddExpression(arguments, ExprContext.ACCEPT_SUB_QUERY) )+
        |
            { KeywordArguments(name, arguments); }
        )
        [ order = OrderBy(true) ]
        [ nulls = NullTreatment() ]
    ]
    <RPAREN> { call = Nodes.function(name, quantifier, arguments, since(first)); }
    [ LOOKAHEAD(2) nulls = NullTreatment() ]
    [ LOOKAHEAD(<WITHIN> <GROUP>, { order == null }) <WITHIN> <GROUP> <LPAREN> order = OrderBy(true) <RPAREN> ]
    {
        if (order != null) {
            call = OrderedCalls.of(name, quantifier, arguments, order, since(first));
        }
        if (nulls != null) {
            call = Nodes.withNullTreatment(nulls.right, call, since(first));
        }
    }
    [
        LOOKAHEAD(2) <FILTER> <LPAREN> [ <WHERE> ] e = Expression(ExprContext.ACCEPT_SUB_QUERY) <RPAREN>
        { call = Nodes.call(SqlStdOperatorTable.FILTER, since(first), call, e); }
    ]
    [
        LOOKAHEAD(2) <OVER> ( e = SimpleIdentifier() | e = WindowSpecification() )
        { call = Nodes.over(call, e, since(first)); }
    ]
    { return call; }
}

/** The rest of SUBSTRING(x FROM a FOR b) or OVERLAY(x PLACING y FROM a FOR b), or nothing. */
JAVACODE void KeywordArguments(SqlIdentifier name, List<SqlNode> arguments) {
    if (name.toString().equalsIgnoreCase("OVERLAY") && at(1, "PLACING")) {
        getNextToken();
        AddExpression(arguments, ExprContext.ACCEPT_SUB_QUERY);
    } else if (!name.toString().equalsIgnoreCase("SUBSTRING")) {
        return;
    }
    if (getToken(1).kind == FROM) {
        getNextToken();
        AddExpression(arguments, ExprContext.ACCEPT_SUB_QUERY);
    } else if (getToken(1).kind == FOR) {
        arguments.add(LITERAL_ONE);
    }
    if (getToken(1).kind == FOR) {
        getNextToken();
        AddExpression(arguments, ExprContext.ACCEPT_SUB_QUERY);
    }
}
