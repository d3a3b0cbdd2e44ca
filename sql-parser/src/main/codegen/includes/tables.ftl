<#-- The FROM clause. A comma binds more loosely than JOIN, which in Calcite's grammar it does not. -->
SqlNode FromClause() :
{
    SqlNode e;
    SqlNode other;
    SqlParserPos comma;
}
{
    e = Joined()
    ( <COMMA> { comma = getPos(); } other = Joined() { e = FromItems.comma(e, other, comma); } )*
    { return e; }
}

SqlNode Joined() :
{
    SqlNode e;
}
{
    e = FromItem(ExprContext.ACCEPT_QUERY_OR_JOIN) ( e = JoinTable(e) )* { return e; }
}

/** SEMI, ANTI and ASOF may come before or after LEFT, as the dialects differ. */
JoinType JoinKind() :
{
    JoinType type = JoinType.INNER;
}
{
    [
        <INNER>
    |   <CROSS> { type = JoinType.CROSS; }
    |   <SEMI> { type = JoinType.LEFT_SEMI_JOIN; }
    |   <ANTI> { type = JoinType.LEFT_ANTI_JOIN; }
    |   <RIGHT> [ <OUTER> ] { type = JoinType.RIGHT; }
    |   <FULL> [ <OUTER> ] { type = JoinType.FULL; }
    |   <ASOF> { type = JoinType.ASOF; } [ <INNER> | <LEFT> [ <OUTER> ] { type = JoinType.LEFT_ASOF; } ]
    |   <LEFT> { type = JoinType.LEFT; }
        [
            <OUTER>
        |   <SEMI> { type = JoinType.LEFT_SEMI_JOIN; }
        |   <ANTI> { type = JoinType.LEFT_ANTI_JOIN; }
        |   <ASOF> { type = JoinType.LEFT_ASOF; }
        ]
    ]
    <JOIN> { return type; }
}

SqlNode JoinTable(SqlNode left) :
{
    boolean natural = false;
    final JoinType type;
    final SqlParserPos position;
    SqlNode right;
    SqlNode condition = null;
}
{
    [ <NATURAL> { natural = true; } ]
    type = JoinKind() { position = getPos(); }
    right = FromItem(ExprContext.ACCEPT_QUERY_OR_JOIN)
    <#-- In a JOIN b JOIN c ON x ON y, the join that still lacks its condition holds the next. -->
    (
        LOOKAHEAD(JoinKind(), { !natural && type != JoinType.CROSS })
        { descend(); } right = JoinTable(right) { depth--; }
    )*
    [
        <ON> condition = Expression(ExprContext.ACCEPT_SUB_QUERY)
    |
        <USING> condition = ParenthesizedSimpleIdentifierList()
    ]
    { return FromItems.join(left, natural, type, right, condition, position); }
}

SqlNode FromItem(ExprContext exprContext) :
{
    final Token first = getToken(1);
    final SqlIdentifier name;
    final List<SqlNode> arguments = new ArrayList<SqlNode>();
    SqlIdentifier alias = null;
    SqlNode e;
}
{
    LOOKAHEAD({ atUnnest() }) e = UnnestItem(first) { return e; }
|
    (
        e = ParenthesizedExpression(exprContext)
    |
        <LATERAL> e = ParenthesizedExpression(exprContext) { e = addLateral(e, true); }
    |
        <LBRACE> { Word("OJ"); descend(); } e = Joined() <RBRACE> { depth--; }
    |
        name = CompoundTableIdentifier() { e = name; }
        [
            <LPAREN> [ AddExpressions(arguments, ExprContext.ACCEPT_SUB_QUERY) ] <RPAREN> {
                if (FromItems.isLateral(name, arguments)) {
                    return LateralFunction(first, name, arguments);
                }
                e = FromItems.function(name, arguments, since(first));
                alias = name.getComponent(name.names.size() - 1);
            }
        ]
    )
    e = Aliased(first, e, alias)
    (
        LOOKAHEAD({ atPivot() }) ( LOOKAHEAD({ at(1, "PIVOT") }) e = Pivoted(e) | e = Unpivoted(e) )
        e = Aliased(first, e, null)
    )*
    { return e; }
}

SqlNode LateralFunction(Token first, SqlIdentifier name, List<SqlNode> arguments) :
{
    SqlIdentifier alias = null;
    SqlNodeList columns = SqlNodeList.EMPTY;
}
{
    [ [ <AS> ] alias = SimpleIdentifier() [ columns = ParenthesizedSimpleIdentifierList() ] ]
    { return FromItems.lateral(name, arguments, alias, columns, since(first)); }
}

SqlNode Aliased(Token first, SqlNode item, SqlIdentifier alias) :
{
    SqlNodeList columns = SqlNodeList.EMPTY;
}
{
    (
        LOOKAHEAD({ atPivot() }) {}
    |
        [ [ <AS> ] alias = SimpleIdentifier() [ columns = ParenthesizedSimpleIdentifierList() ] ]
    )
    { return alias == null ? item : FromItems.alias(item, alias, columns, since(first)); }
}

SqlNode Unpivoted(SqlNode table) :
{
    final Token first;
    boolean withNulls = false;
    final SqlNodeList values;
    final SqlIdentifier name;
    final Unpivot unpivot;
}
{
    first = <IDENTIFIER>
    [ ( <EXCLUDE> | LOOKAHEAD({ at(1, "INCLUDE") }) <IDENTIFIER> { withNulls = true; } ) <NULLS> ]
    <LPAREN> values = SimpleIdentifierOrList()
    <FOR> name = SimpleIdentifier() { unpivot = new Unpivot(values, name); }
    <IN> <LPAREN> AddUnpivoted(unpivot) ( <COMMA> AddUnpivoted(unpivot) )* <RPAREN> <RPAREN>
    { return unpivot.of(table, withNulls, since(first)); }
}

void AddUnpivoted(Unpivot unpivot) :
{
    final SqlNodeList columns;
    SqlIdentifier alias = null;
}
{
    columns = SimpleIdentifierOrList() [ <AS> alias = Label() | alias = SimpleIdentifier() ]
    { unpivot.add(columns, alias); }
}

SqlNode Pivoted(SqlNode table) :
{
    final Token first;
    final List<SqlNode> aggregates = new ArrayList<SqlNode>();
    final List<SqlNode> values = new ArrayList<SqlNode>();
    final SqlIdentifier column;
}
{
    first = <IDENTIFIER> <LPAREN> AddSelectItem(aggregates) ( <COMMA> AddSelectItem(aggregates) )*
    <FOR> column = SimpleIdentifier()
    <IN> <LPAREN> AddSelectItem(values) ( <COMMA> AddSelectItem(values) )* <RPAREN> <RPAREN>
    { return FromItems.pivot(table, aggregates, column, values, since(first)); }
}
