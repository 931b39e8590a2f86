import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import org.apache.spark.sql.SparkSession;

/** Runs each line of its input as SQL. It answers with a line of JSON for each row, and then a line that starts with a full stop. */
public final class SparkShell {
    public static void main(String[] arguments) throws Exception {
        SparkSession spark = SparkSession.builder().enableHiveSupport().getOrCreate();
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            try {
                spark.sql(line).toJSON().collectAsList().forEach(System.out::println);
                System.out.println(".");
            } catch (Exception e) {
                e.printStackTrace();
                System.out.println(". " + e.toString().replace('\n', ' '));
            }
        }
        spark.stop();
    }
}
