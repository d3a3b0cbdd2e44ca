package io.halite.session.result;

import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.List;

/** What a statement would give and take, as far as that is known without running it. */
public record Description(List<Column> columns, List<DataType> parameters) {}
