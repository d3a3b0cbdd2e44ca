<#-- SELECT, which may also start with its FROM, and the limits that follow a query. -->

SqlSelect SqlSelect() :
{
    final Token first = getToken(1);
    final SqlSelect select;
    final SqlNode from;
    SqlNodeList list;
    SqlNode e;
}
{
    (
        select = SelectList() [ <FROM> from = FromClause() { select.setFrom(from); } ]
    |
        <FROM> from = FromClause()
        ( select = SelectList() { select.setFrom(from); } | { select = FromItems.selectAll(from); } )
    )
    [ e = Where() { select.setWhere(e); } ]
    [ list = GroupByOrAll() { select.setGroupBy(list); } ]
    [ e = Having() { select.setHaving(e); } ]
    [ list = Window() { select.getWindowList().addAll(list); } ]
    [ e = Qualify() { Nodes.qualify(select, e); } ]
    { return (SqlSelect) select.clone(since(first)); }
}

/** The keys of DISTINCT ON take the place of QUALIFY. */
SqlSelect SelectList() :
{
    final Token first;
    final List<SqlNode> hints;
    final List<SqlNode> items = new ArrayList<SqlNode>();
    final SqlNodeList keywords;
    final SqlLiteral keyword;
    final SqlNodeList keys;
    SqlNode on = null;
}
{
    first = <SELECT> { keywords = new SqlNodeList(getPos()); hints = Hints.before(getToken(1)); }
    [
        keyword = AllOrDistinct()
        (
            LOOKAHEAD({ token.kind == DISTINCT && getToken(1).kind == ON })
            <ON> keys = ParenthesizedQueryOrCommaList(ExprContext.ACCEPT_SUB_QUERY)
            { on = Nodes.call(Markers.DISTINCT_ON, keys.getParserPosition(), keys.getList()); }
        |
            { keywords.add(keyword); }
        )
    ]
    AddSelectItem(items)
    ( <COMMA> ( LOOKAHEAD({ getToken(1).kind == FROM }) {} | AddSelectItem(items) ) )*
    {
        return new SqlSelect(since(first), keywords, new SqlNodeList(items, Span.of(items).pos()),
            null, null, null, null, new SqlNodeList(getPos()), on, null, null, null,
            new SqlNodeList(hints, getPos()));
    }
}

SqlNode OrderByLimitOpt(SqlNode e) :
{
    SqlNodeList keys = SqlNodeList.EMPTY;
    final SqlNode[] offsetFetch = {null, null};
}
{
    [ keys = OrderByOrAll(e.isA(SqlKind.QUERY)) ]
    [
        <LBRACE> Limit(keys, offsetFetch) [ Offset(offsetFetch) ] <RBRACE>
    |
        Limit(keys, offsetFetch) [ Offset(offsetFetch) ]
    |
        Offset(offsetFetch) [ Limit(keys, offsetFetch) ]
    ]
    {
        return keys.isEmpty() && offsetFetch[0] == null && offsetFetch[1] == null
            ? e
            : new SqlOrderBy(getPos(), e, keys, offsetFetch[0], offsetFetch[1]);
    }
}

void Offset(SqlNode[] offsetFetch) :
{
}
{
    <OFFSET> offsetFetch[0] = Expression(ExprContext.ACCEPT_SUB_QUERY) [ <ROW> | <ROWS> ]
}

void Limit(SqlNodeList keys, SqlNode[] offsetFetch) :
{
    final Token first = getToken(1);
}
{
    <LIMIT>
    (
        <ALL>
    |
        offsetFetch[1] = Expression(ExprContext.ACCEPT_SUB_QUERY)
        [
            <COMMA> { offsetFetch[0] = offsetFetch[1]; }
            offsetFetch[1] = Expression(ExprContext.ACCEPT_SUB_QUERY)
        ]
    )
|
    <FETCH> ( <FIRST> | <NEXT> )
    (
        LOOKAHEAD({ at(1, "ROW") || at(1, "ROWS") }) { offsetFetch[1] = LITERAL_ONE; }
    |
        offsetFetch[1] = Expression(ExprContext.ACCEPT_SUB_QUERY)
    )
    ( <ROW> | <ROWS> )
    ( <ONLY> | <WITH> <TIES> { offsetFetch[1] = Nodes.withTies(offsetFetch[1], keys, since(first)); } )
}

SqlBinaryOperator SetOperator() :
{
    SqlBinaryOperator operator;
}
{
    operator = BinaryQueryOperator()
    [ <BY> { Word("NAME"); operator = Unions.byName(operator, getPos()); } ]
    { return operator; }
}
