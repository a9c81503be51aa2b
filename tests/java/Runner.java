import com.google.gson.GsonBuilder;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.*;
import java.util.*;

/** Runs each named program beside its files, and writes what it kept, or threw, to NAME.json. */
public class Runner {
    private static final Map<String, List<Object>> kept = new HashMap<>();

    static void keep(String name, Object value) {
        kept.computeIfAbsent(name, key -> new ArrayList<>()).add(value);
    }

    public static void main(String[] names) throws Exception {
        var json = new GsonBuilder().serializeSpecialFloatingPointValues().create();
        for (String name : names) {
            try (var files = Files.newDirectoryStream(Path.of(name))) {
                for (Path file : files) {
                    Files.copy(file, file.getFileName(), StandardCopyOption.REPLACE_EXISTING);
                }
            }
            kept.clear();
            try {
                Class.forName(name).getMethod("run").invoke(null);
            } catch (java.lang.reflect.InvocationTargetException thrown) {
                var trace = new StringWriter();
                thrown.getCause().printStackTrace(new PrintWriter(trace));
                keep("thrown", trace.toString());
            }
            Files.writeString(Path.of(name + ".json"), json.toJson(kept));
        }
    }
}
