<#--
  Expressions, from the loosest operator to the tightest, with PostgreSQL's precedence. Unlike
  Calcite's, these productions take time in proportion to a chain's length, and need almost no
  reserved words.
-->
SqlNode Expression(ExprContext exprContext) :
{
    final List<SqlNode> terms = new ArrayList<SqlNode>();
    final Token first = getToken(1);
    SqlNode e;
    descend();
}
{
    e = Conjunction() { terms.add(e); }
    ( <OR> e = Conjunction() { terms.add(e); } )*
    {
        depth--;
        return Nodes.chain(Operators.OR, terms, since(first));
    }
}

SqlNode Conjunction() :
{
    final List<SqlNode> terms = new ArrayList<SqlNode>();
    final Token first = getToken(1);
    SqlNode e;
}
{
    e = Negation() { terms.add(e); }
    ( <AND> e = Negation() { terms.add(e); } )*
    { return Nodes.chain(Operators.AND, terms, since(first)); }
}

SqlNode Negation() :
{
    final Token first = getToken(1);
    final SqlNode e;
}
{
    <NOT> { descend(); } e = Negation() {
        depth--;
        return Nodes.call(Operators.NOT, since(first), e);
    }
|
    e = Test() { return e; }
}

SqlNode Test() :
{
    final Token first = getToken(1);
    SqlNode e;
    SqlNode other;
    SqlOperator op;
    boolean not;
}
{
    e = Comparison()
    (
        <ISNULL> e = Compared(first, Nodes.call(Operators.IS_NULL, since(first), e))
    |
        <NOTNULL> e = Compared(first, Nodes.call(Operators.IS_NOT_NULL, since(first), e))
    |
        <IS> ( <NOT> { not = true; } | { not = false; } )
        (
            <DISTINCT> <FROM> other = Comparison() {
                final SqlKind kind = not ? SqlKind.IS_NOT_DISTINCT_FROM : SqlKind.IS_DISTINCT_FROM;
                e = Comparisons.compare(kind, e, other, since(first));
            }
        |
            (
                <TRUE> { op = not ? Operators.IS_NOT_TRUE : Operators.IS_TRUE; }
            |
                <FALSE> { op = not ? Operators.IS_NOT_FALSE : Operators.IS_FALSE; }
            |
                ( <NULL> | { Word(at(1, "UNKNOWN") ? "UNKNOWN" : "NULL"); } )
                { op = not ? Operators.IS_NOT_NULL : Operators.IS_NULL; }
            )
            e = Compared(first, Nodes.call(op, since(first), e))
        )
    )*
    { return e; }
}

SqlNode Comparison() :
{
    final Token first = getToken(1);
    SqlNode e;
}
{
    e = Membership() e = Compared(first, e) { return e; }
}

/** The value, or its comparison with another if one follows. */
SqlNode Compared(Token first, SqlNode e) :
{
    final SqlNode other;
    final SqlKind kind;
    final boolean all;
}
{
    [
        <NULL_SAFE_EQ> other = Membership()
        { return Comparisons.compare(SqlKind.IS_NOT_DISTINCT_FROM, e, other, since(first)); }
    |
        ( kind = comp() | <DOUBLE_EQ> { kind = SqlKind.EQUALS; } )
        (
            ( <ALL> { all = true; } | ( <ANY> | <SOME> ) { all = false; } )
            other = Parenthesized() { return Comparisons.quantified(kind, all, e, other, since(first)); }
        |
            other = Membership() { return Comparisons.compare(kind, e, other, since(first)); }
        )
    ]
    { return e; }
}

SqlNode Membership() :
{
    final Token first = getToken(1);
    SqlNode e;
    final SqlNode low;
    final SqlNode high;
    final SqlNodeList list;
    final SqlOperator op;
    final List<SqlNode> operands = new ArrayList<SqlNode>(3);
    boolean not = false;
}
{
    e = Concatenation()
    [
        LOOKAHEAD({ atMembership() })
        [ <NOT> { not = true; } ]
        (
            <IN> list = ParenthesizedQueryOrCommaList(ExprContext.ACCEPT_NONCURSOR)
            { e = Comparisons.in(e, list, since(first)); }
        |
            ( <RLIKE> | <REGEXP> ) low = Concatenation()
            { e = Nodes.function("regexp_matches", since(first), e, low); }
        |
            <NULL> { e = Nodes.call(Operators.IS_NULL, since(first), e); }
        |
            <BETWEEN> low = Concatenation() <AND> high = Concatenation()
            { e = Nodes.call(Operators.BETWEEN, since(first), e, low, high); }
        |
            (
                <LIKE> { op = Operators.LIKE; }
            |   <ILIKE> { op = Operators.ILIKE; }
            |   <SIMILAR> <TO> { op = Operators.SIMILAR_TO; }
            )
            { operands.add(e); }
            e = Concatenation() { operands.add(e); }
            [
                <ESCAPE> e = Concatenation() { operands.add(e); }
            |
                LOOKAHEAD(2) <LBRACE> <ESCAPE> e = Concatenation() <RBRACE> { operands.add(e); }
            ]
            { e = Nodes.call(op, since(first), operands); }
        )
    ]
    { return not ? Nodes.call(Operators.NOT, since(first), e) : e; }
}

SqlNode Concatenation() :
{
    final Token first = getToken(1);
    SqlNode e;
    SqlNode other;
    String symbol;
    Token named = null;
}
{
    e = Sum()
    (
        ( <CONCAT> | <AMPERSAND> | <VERTICAL_BAR> | <LEFTSHIFT> | <RIGHT_SHIFT> | <TILDE>
        | <OTHER_MATCH> | <OTHER_LIKE> )
        { symbol = token.image; }
        other = Sum() { e = Nodes.infix(symbol, e, other, since(first)); }
    |
        LOOKAHEAD({ at(1, "OPERATOR") && at(2, "(") })
        <IDENTIFIER> <LPAREN> { skipCatalog(); named = getNextToken(); } <RPAREN>
        (
            LOOKAHEAD({ named.kind == EQ && getToken(1).kind == ANY }) <ANY> other = Parenthesized()
            { e = Comparisons.quantified(SqlKind.EQUALS, false, e, other, since(first)); }
        |
            other = Sum() { e = PostgresForms.operator(named, e, other, since(first)); }
        )
    )*
    { return e; }
}

SqlNode Sum() :
{
    final Token first = getToken(1);
    SqlNode e;
    SqlNode other;
    SqlOperator op;
}
{
    e = Product()
    (
        ( <PLUS> { op = Operators.PLUS; } | <MINUS> { op = Operators.MINUS; } )
        other = Product() { e = Nodes.call(op, since(first), e, other); }
    )*
    { return e; }
}

SqlNode Product() :
{
    final Token first = getToken(1);
    SqlNode e;
    SqlNode other;
    SqlOperator op;
}
{
    e = Power()
    (
        (
            <STAR> { op = Operators.MULTIPLY; }
        |   <SLASH> { op = Operators.DIVIDE; }
        |   <PERCENT_REMAINDER> { op = Operators.REMAINDER; }
        )
        other = Power() { e = Nodes.call(op, since(first), e, other); }
    |
        LOOKAHEAD({ atInfixDiv() }) <IDENTIFIER> other = Power()
        { e = Nodes.function("div", since(first), e, other); }
    |
        <DOUBLE_SLASH> other = Power()
        { e = Nodes.function(HaliteOperators.OPERATOR + "//", since(first), e, other); }
    )*
    { return e; }
}

SqlNode Power() :
{
    final Token first = getToken(1);
    SqlNode e;
    SqlNode other;
}
{
    e = Signed()
    (
        ( <CARET> | <DOUBLE_STAR> ) other = Signed() { e = Nodes.function("power", since(first), e, other); }
    |
        LOOKAHEAD({ at(1, "AT") && at(2, "TIME") })
        <IDENTIFIER> <IDENTIFIER> { Word("ZONE"); } other = Signed()
        { e = Nodes.function("timezone", since(first), other, e); }
    |
        LOOKAHEAD({ atOnlyCollation() }) <IDENTIFIER> { skipCatalog(); getNextToken(); }
    )*
    { return e; }
}

SqlNode Signed() :
{
    Token colons;
    final Token first = getToken(1);
    SqlNode e;
    DataType type;
}
{
    ( <MINUS> | <PLUS> ) { descend(); } e = Signed() {
        depth--;
        return Nodes.signed(first.kind == MINUS, e, since(first));
    }
|
    <TILDE> { descend(); } e = Sum() {
        depth--;
        return Nodes.function("bitxor", since(first), e, SqlLiteral.createExactNumeric("-1", since(first)));
    }
|
    e = Primary()
    (
        colons = <INFIX_CAST> type = Type()
        { e = TypeNames.cast(e, Operators.cast(type), type, roundings, colons.next, since(first)); }
    |
        e = Member(first, e)
    )*
    { return e; }
}

SqlNode Primary() :
{
    final Token first = getToken(1);
    SqlNode e;
    final List<SqlNode> elements = new ArrayList<SqlNode>();
}
{
    (
        e = Constant()
    |   e = DynamicParam()
    |   e = Parenthesized()
    |   e = Case()
    |   e = NameOrCall()
    |   <LBRACE> ( LOOKAHEAD({ !at(2, ":") }) e = JdbcEscape(first) | { e = StructLiteral(first); } )
    |   <CAST> <LPAREN> e = CastArguments(first, false)
    |   ( <LEFT> | <RIGHT> ) e = Call(first, new SqlIdentifier(first.image, getPos()))
    |   LOOKAHEAD({ at(1, "ARRAY") && at(2, "(") && !at(3, "SELECT") && !at(3, "WITH") })
        <ARRAY> <LPAREN> [ AddExpressions(elements, ExprContext.ACCEPT_SUB_QUERY) ] <RPAREN>
        { e = NestedNodes.list(elements, since(first)); }
    |   LOOKAHEAD({ at(1, "ARRAY") && at(2, "(") })
        <ARRAY> e = Parenthesized() { e = ArrayQuery.of(Nodes.query(e), since(first)); }
    |   [ <ARRAY> ] <LBRACKET> [ AddExpressions(elements, ExprContext.ACCEPT_SUB_QUERY) ] <RBRACKET>
        { e = NestedNodes.list(elements, since(first)); }
    )
    { return e; }
}

/** An expression, a tuple or a query. */
SqlNode Parenthesized() :
{
    final SqlNodeList list;
}
{
    list = ParenthesizedQueryOrCommaList(ExprContext.ACCEPT_NONCURSOR) {
        return list.size() == 1
            ? list.get(0)
            : Nodes.call(SqlStdOperatorTable.ROW, list.getParserPosition(), list.getList());
    }
}

SqlNode Case() :
{
    final Token first;
    final List<SqlNode> operands = new ArrayList<SqlNode>();
    SqlNode subject = null;
}
{
    first = <CASE> [ subject = Expression(ExprContext.ACCEPT_SUB_QUERY) ]
    (
        <WHEN> AddExpression(operands, ExprContext.ACCEPT_SUB_QUERY)
        <THEN> AddExpression(operands, ExprContext.ACCEPT_SUB_QUERY)
    )+
    (
        <ELSE> AddExpression(operands, ExprContext.ACCEPT_SUB_QUERY)
    |
        { operands.add(SqlLiteral.createNull(getPos())); }
    )
    <END> { return Comparisons.choice(subject, operands, since(first)); }
}
