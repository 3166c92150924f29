import java.nio.file.*;
import java.util.*;

/** Fills in texts with the formatter that the first argument names. test_formatters.py describes the files. */
public class Format {
    public static void main(String[] options) throws Exception {
        Locale.setDefault(Locale.US);
        List<String> answers = new ArrayList<>();
        for (String line : Files.readAllLines(Path.of("questions.txt"))) {
            String[] cells = line.split("\t");
            Object[] values = Arrays.stream(cells).skip(1).map(Format::value).toArray();
            try {
                answers.add("=" + format(options[0], cells[0], values).replace('\n', ' '));
            } catch (RuntimeException | StackOverflowError error) {
                answers.add("!");
            }
        }
        Files.write(Path.of("answers.txt"), answers);
    }

    static Object value(String cell) {
        if (cell.startsWith("Q")) return cell;
        if (cell.startsWith("@")) return new Date(Long.parseLong(cell.substring(1)) * 1000);
        if (cell.contains(".")) return Double.valueOf(cell);
        return Integer.valueOf(cell);
    }

    static String format(String formatter, String text, Object[] values) {
        if (formatter.equals("java")) return String.format(text, values);
        if (formatter.equals("messageformat")) return java.text.MessageFormat.format(text, values);
        Map<String, Object> named = new HashMap<>();
        for (int index = 0; index < values.length; index++) named.put("arg" + index, values[index]);
        return com.ibm.icu.text.MessageFormat.format(text, named);
    }
}
