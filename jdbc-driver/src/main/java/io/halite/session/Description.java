package io.halite.session;

import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.List;

/** What a statement would give and take, found without running it. Only a query has either. */
public record Description(List<Column> columns, List<DataType> parameters) {}
