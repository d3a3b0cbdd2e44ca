import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;

/**
 * Reads the ORC file in its argument, as a program with the driver's jar and the connectors would.
 */
public class OrcQuery {
  public static void main(String[] args) throws Exception {
    try (Connection connection = DriverManager.getConnection("jdbc:halite:orc");
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE EXTERNAL TABLE t STORED AS ORC LOCATION '" + args[0] + "'");
      ResultSet rows = statement.executeQuery("SELECT MAX(city) FROM t");
      rows.next();
      System.out.println(rows.getString(1));
    }
  }
}
