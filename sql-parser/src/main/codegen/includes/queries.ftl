SqlNode WholeQuery() :
{
    final SqlNode query;
}
{
    query = OrderedQueryOrExpr(ExprContext.ACCEPT_QUERY) { return Nodes.query(query); }
}

SqlNode WholeExpression() :
{
    final SqlNode e;
}
{
    e = Expression(ExprContext.ACCEPT_SUB_QUERY) { return e; }
}

/** Reads a word that is not a keyword. */
JAVACODE void Word(String word) {
    if (!at(1, word)) {
        throw Tokens.unexpected(getToken(1), word);
    }
    getNextToken();
}

/** After AS, even a reserved word is a name. */
JAVACODE SqlIdentifier Label() {
    if (GrammarTokenManager.isReserved(getToken(1).kind) && getToken(1).kind != FROM) {
        return new SqlIdentifier(getNextToken().image, getPos());
    }
    return getToken(1).kind == QUOTED_STRING ? SimpleIdentifierFromStringLiteral() : SimpleIdentifier();
}

/** An item with no name of its own is named by its text. */
void AddSelectItem(List<SqlNode> list) :
{
    final Token first = getToken(1);
    SqlNode e;
    SqlIdentifier alias = null;
}
{
    ( <STAR> { e = SqlIdentifier.star(getPos()); } | e = Expression(ExprContext.ACCEPT_SUB_QUERY) )
    {
        if (e instanceof SqlIdentifier && ((SqlIdentifier) e).isStar()) {
            list.add(EditedStar(e));
            return;
        }
    }
    [ <AS> alias = Label() | alias = SimpleIdentifier() ]
    { list.add(Nodes.selectItem(e, alias, since(first), source)); }
}

SqlNode EditedStar(SqlNode star) :
{
    final SqlNodeList excluded = new SqlNodeList(getPos());
    final SqlNodeList replacements = new SqlNodeList(getPos());
    SqlNode e;
}
{
    [
        LOOKAHEAD({ at(1, "EXCLUDE") || (at(1, "EXCEPT") && at(2, "(")) }) ( <EXCLUDE> | <EXCEPT> )
        (
            <LPAREN> e = CompoundIdentifier() { excluded.add(e); }
            ( <COMMA> e = CompoundIdentifier() { excluded.add(e); } )* <RPAREN>
        |
            e = CompoundIdentifier() { excluded.add(e); }
        )
    ]
    [
        LOOKAHEAD({ at(1, "REPLACE") }) <IDENTIFIER>
        <LPAREN> AddReplacement(replacements) ( <COMMA> AddReplacement(replacements) )* <RPAREN>
    ]
    {
        return excluded.isEmpty() && replacements.isEmpty()
            ? star
            : Nodes.call(Markers.STAR, star.getParserPosition(), star, excluded, replacements);
    }
}

void AddReplacement(List<SqlNode> list) :
{
    final SqlNode e;
    final SqlIdentifier column;
}
{
    e = Expression(ExprContext.ACCEPT_SUB_QUERY) <AS> column = Label() { list.add(Nodes.named(e, column)); }
}

/** ALL is a star among the keys. */
SqlNodeList OrderByOrAll(boolean accept) :
{
    final SqlNodeList list;
    SqlNode e;
}
{
    LOOKAHEAD(3) <ORDER> <BY> <ALL> { e = SqlIdentifier.star(getPos()); }
    [ <ASC> | <DESC> { e = SqlStdOperatorTable.DESC.createCall(getPos(), e); } ]
    [ <NULLS> ( <FIRST> { e = SqlStdOperatorTable.NULLS_FIRST.createCall(getPos(), e); } | <LAST> ) ]
    { return SqlNodeList.of(e); }
|
    list = OrderBy(accept) { return list; }
}

SqlNodeList GroupByOrAll() :
{
    final SqlNodeList list;
}
{
    LOOKAHEAD(3) <GROUP> <BY> <ALL> { return Nodes.groupByAll(getPos()); }
|
    list = GroupBy()
    [
        LOOKAHEAD({ at(1, "WITH") && (at(2, "ROLLUP") || at(2, "CUBE")) }) <WITH> ( <ROLLUP> | <CUBE> ) {
            final SqlOperator sets = token.kind == CUBE ? SqlStdOperatorTable.CUBE : SqlStdOperatorTable.ROLLUP;
            return SqlNodeList.of(Nodes.call(sets, list.getParserPosition(), list.getList()));
        }
    ]
    { return list; }
}

/** A type under any of the names that DuckDB, PostgreSQL or the standard gives it. */
DataType Type() :
{
    final DataType type;
}
{
    type = TypeAndSuffixes() { return type; }
}

JAVACODE DataType TypeAndSuffixes() {
    final Token first = getToken(1);
    if (openTypes == 0) {
        roundings.clear();
    }
    DataType type = atNestedType() ? NestedType() : ScalarType();
    while (!closedAhead && (at(1, "ARRAY") || at(1, "["))) {
        if (getNextToken().kind == LBRACKET) {
            if (getToken(1).kind == UNSIGNED_INTEGER_LITERAL) {
                getNextToken();
            }
            Word("]");
        }
        type = TypeNames.nested("ARRAY", ImmutableList.of(new Column("", type)), since(first));
    }
    if (closedAhead && openTypes == 0) {
        throw Tokens.unexpected(token, ">");
    }
    return type;
}

DataType ScalarType() :
{
    final Token first;
    String name;
    final List<Integer> sizes = new ArrayList<Integer>();
    int size;
    DataType type;
}
{
    { skipCatalog(); }
    ( first = <IDENTIFIER> | first = <QUOTED_IDENTIFIER> ) { name = first.image.replace("\"", ""); }
    [ LOOKAHEAD({ at(1, "PRECISION") || at(1, "VARYING") }) <IDENTIFIER> { name += " " + token.image; } ]
    [
        <LPAREN> size = UnsignedIntLiteral() { sizes.add(size); }
        [ <COMMA> size = UnsignedIntLiteral() { sizes.add(size); } ]
        <RPAREN>
    ]
    name = ZoneSuffix(name)
    {
        type = TypeNames.resolve(name, sizes, since(first));
        roundings.add(TypeNames.rounding(type, sizes));
        return type;
    }
}

JAVACODE String ZoneSuffix(String name) {
    if (!atZoneSuffix()) {
        return name;
    }
    final boolean zoned = getNextToken().kind == WITH;
    if (at(1, "LOCAL")) {
        getNextToken();
    }
    Word("TIME");
    Word("ZONE");
    return zoned ? name + "TZ" : name;
}
