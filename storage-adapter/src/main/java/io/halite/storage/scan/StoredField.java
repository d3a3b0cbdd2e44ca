package io.halite.storage.scan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column of a file, or a part of one.
 *
 * @param name by which a scan asks for it
 * @param id the number that its writer gave a column or a struct's field, if any
 * @param members as its {@link io.halite.type.DataType} has them
 */
public record StoredField(String name, @Nullable Integer id, List<StoredField> members) {}
