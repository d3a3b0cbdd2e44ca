package io.halite.session;

import io.halite.access.User;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Who a session acts for. No statement changes it.
 *
 * @param user as it was on connecting
 * @param attributes by folded name
 * @param roots the folders under which an admin may name files
 */
record Identity(User user, Map<String, String> attributes, List<Path> roots) {}
