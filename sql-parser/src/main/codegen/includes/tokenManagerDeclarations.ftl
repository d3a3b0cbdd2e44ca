    private int previousKind;

    /** Turns a keyword into a name if it follows a dot, or if Halite's SQL has no use for it. */
    void CommonTokenAction(Token token) {
        if (token.kind < UNSIGNED_INTEGER_LITERAL && token.kind != EOF
            && (previousKind == DOT || !isKeyword(token.kind))) {
            token.kind = IDENTIFIER;
        }
        previousKind = token.kind;
    }

    private static boolean isKeyword(int kind) {
        switch (kind) {
<#list parser.nonReservedKeywords as keyword>
        case ${keyword}:
</#list>
            return true;
        default:
            return isReserved(kind);
        }
    }

    public static boolean isReserved(int kind) {
        switch (kind) {
<#list parser.reservedKeywords as keyword>
        case ${keyword}:
</#list>
            return true;
        default:
            return false;
        }
    }
