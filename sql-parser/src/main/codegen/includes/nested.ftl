<#-- Lists, structs and maps: their types, their constructors, and UNNEST. -->

/** What follows a value: a subscript, a slice or a field. */
SqlNode Member(Token first, SqlNode value) :
{
    SqlNode index = null;
    SqlNode last = null;
    final String name;
}
{
    <LBRACKET>
    (
        index = Expression(ExprContext.ACCEPT_SUB_QUERY)
        ( <RBRACKET> { return NestedNodes.subscript(value, index, since(first)); } | <COLON> )
    |
        <COLON>
    )
    [ last = Expression(ExprContext.ACCEPT_SUB_QUERY) ] <RBRACKET>
    { return NestedNodes.slice(value, index, last, since(first)); }
|
    <DOT>
    (
        <STAR> { return Nodes.call(Markers.FIELDS, since(first), value); }
    |
        name = Identifier() { return NestedNodes.field(value, name, since(first)); }
    )
}

/** What follows the brace of {'a': 1, b: 2}. */
SqlNode StructLiteral(Token first) :
{
    final List<SqlNode> operands = new ArrayList<SqlNode>();
}
{
    AddField(operands) ( <COMMA> AddField(operands) )* <RBRACE>
    { return NestedNodes.struct(operands, since(first)); }
}

void AddField(List<SqlNode> operands) :
{
}
{
    { operands.add(NestedNodes.text(Label().getSimple())); }
    <COLON> AddExpression(operands, ExprContext.ACCEPT_SUB_QUERY)
}

/** What follows the word in MAP {'a': 1}. */
SqlNode MapLiteral(Token first) :
{
    final List<SqlNode> operands = new ArrayList<SqlNode>();
}
{
    <LBRACE> [ AddEntry(operands) ( <COMMA> AddEntry(operands) )* ] <RBRACE>
    { return NestedNodes.map(operands, since(first)); }
}

void AddEntry(List<SqlNode> operands) :
{
}
{
    AddExpression(operands, ExprContext.ACCEPT_SUB_QUERY) <COLON>
    AddExpression(operands, ExprContext.ACCEPT_SUB_QUERY)
}

/** The arguments of STRUCT_PACK(a := 1) or STRUCT(1 AS a). */
SqlNode StructArguments(Token first) :
{
    final List<SqlNode> operands = new ArrayList<SqlNode>();
}
{
    AddStructArgument(operands) ( <COMMA> AddStructArgument(operands) )* <RPAREN>
    { return NestedNodes.struct(operands, since(first)); }
}

void AddStructArgument(List<SqlNode> operands) :
{
    SqlNode value;
    String name;
    final SqlIdentifier label;
}
{
    value = Expression(ExprContext.ACCEPT_SUB_QUERY)
    { name = NestedNodes.fieldName(value, operands.size() / 2 + 1); }
    [
        <AS> label = Label() { name = label.getSimple(); }
    |
        ( <COLON> <EQ> | <NAMED_ARGUMENT_ASSIGNMENT> ) {
            if (!(value instanceof SqlIdentifier)) {
                throw Tokens.unexpected(token, "AS");
            }
        }
        value = Expression(ExprContext.ACCEPT_SUB_QUERY)
    ]
    {
        operands.add(NestedNodes.text(name));
        operands.add(value);
    }
}

SqlNode UnnestItem(Token first) :
{
    final List<SqlNode> lists = new ArrayList<SqlNode>();
    boolean ordinality = false;
    SqlIdentifier alias = null;
    SqlNodeList columns = SqlNodeList.EMPTY;
}
{
    [ <LATERAL> ] { skipCatalog(); } <IDENTIFIER> <LPAREN> AddExpressions(lists, ExprContext.ACCEPT_SUB_QUERY) <RPAREN>
    [ <WITH> { Word("ORDINALITY"); ordinality = true; } ]
    [ [ <AS> ] alias = SimpleIdentifier() [ columns = ParenthesizedSimpleIdentifierList() ] ]
    { return UnnestItem.of(lists, ordinality, alias, columns, since(first)); }
}

/** ARRAY, LIST, MAP, STRUCT or ROW, with its members in round or angle brackets. */
JAVACODE DataType NestedType() {
    final Token first = getNextToken();
    final boolean angled = getNextToken().kind == LT;
    final boolean named = first.kind == ROW || first.image.equalsIgnoreCase("STRUCT");
    final List<Column> members = new ArrayList<Column>();
    descend();
    openTypes++;
    do {
        final String name = named ? Label().getSimple() : "";
        if (named && at(1, ":")) {
            getNextToken();
        }
        members.add(new Column(name, Type()));
        if (at(1, "NOT") && at(2, "NULL") && !closedAhead) {
            getNextToken();
            getNextToken();
        }
    } while (!closedAhead && at(1, ",") && getNextToken() != null);
    if (angled && (closedAhead || at(1, ">>"))) {
        // Two closing brackets are one token, which the inner type reads for both.
        closedAhead = !closedAhead && getNextToken() != null;
    } else if (closedAhead) {
        throw Tokens.unexpected(token, ")");
    } else {
        Word(angled ? ">" : ")");
    }
    depth--;
    openTypes--;
    return TypeNames.nested(first.image, members, since(first));
}
