<#-- Fields and plain methods of the parser. Lookahead may call them, so they throw nothing checked. -->
public SourceText source;
private int depth;

/** An inner type has read the closing bracket of the one around it, as half of ">>". */
private boolean closedAhead;
private int openTypes;

/** For each scalar in the latest type, the microseconds that a cast rounds it to. */
private final List<Integer> roundings = new ArrayList<Integer>();

public int parameterCount() {
    return nDynamicParams;
}

private void descend() {
    Nodes.checkNesting(++depth, since(token));
}

/** The place from a token to the last one read. */
private SqlParserPos since(Token first) {
    return new SqlParserPos(first.beginLine, first.beginColumn, token.endLine, token.endColumn);
}

/** Whether the n-th token ahead is this word, unquoted. */
private boolean at(int n, String word) {
    return getToken(n).image.equalsIgnoreCase(word);
}

/** The n-th token ahead, or the one after it and its dot if it is PostgreSQL's own schema. */
private int afterCatalog(int n) {
    return at(n, PostgresForms.CATALOG) && at(n + 1, ".") ? n + 2 : n;
}

private void skipCatalog() {
    for (int n = afterCatalog(1); n > 1; n--) {
        getNextToken();
    }
}

/** These all name the only order that there is. */
private boolean atOnlyCollation() {
    if (!at(1, "COLLATE")) {
        return false;
    }
    final int name = afterCatalog(2);
    return at(name, "\"C\"") || at(name, "\"POSIX\"") || at(name, "\"default\"") || at(name, "default");
}

private boolean atUnnest() {
    final int word = afterCatalog(getToken(1).kind == LATERAL ? 2 : 1);
    return at(word, "UNNEST") && at(word + 1, "(");
}

private boolean atNestedType() {
    return (at(1, "STRUCT") || at(1, "ROW") || at(1, "MAP") || at(1, "ARRAY") || at(1, "LIST"))
        && (at(2, "(") || at(2, "<"));
}

private boolean atWindowName() {
    switch (getToken(1).kind) {
    case IDENTIFIER:
    case QUOTED_IDENTIFIER:
    case BACK_QUOTED_IDENTIFIER:
        return true;
    default:
        return false;
    }
}

private boolean atZoneSuffix() {
    return (at(1, "WITH") || at(1, "WITHOUT")) && (at(2, "TIME") || at(2, "LOCAL"));
}

private boolean atIntervalAmount() {
    switch (getToken(1).kind) {
    case QUOTED_STRING:
    case UNSIGNED_INTEGER_LITERAL:
    case DECIMAL_NUMERIC_LITERAL:
    case HOOK:
    case LPAREN:
        return true;
    case MINUS:
    case PLUS:
        return Intervals.isUnit(getToken(3).image);
    default:
        return false;
    }
}

/** DIV is an alias unless an operand follows it. */
private boolean atInfixDiv() {
    if (!at(1, "DIV")) {
        return false;
    }
    final int next = getToken(2).kind;
    return next == CASE || next == CAST || next == NULL
        || !(GrammarTokenManager.isReserved(next)
            || next == COMMA || next == RPAREN || next == SEMICOLON || next == EOF);
}

/** NULL can follow a value only after NOT. */
private boolean atMembership() {
    switch (getToken(1).kind) {
    case NOT:
    case IN:
    case RLIKE:
    case REGEXP:
    case BETWEEN:
    case LIKE:
    case ILIKE:
    case SIMILAR:
        return true;
    default:
        return false;
    }
}

private boolean atPivot() {
    return (at(1, "PIVOT") || at(1, "UNPIVOT")) && at(2, "(")
        || at(1, "UNPIVOT") && at(3, "NULLS");
}
