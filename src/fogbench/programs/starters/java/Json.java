import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A JSON value, as Fogbench sends it. You need not change this file. */
public final class Json {
    private final Object value;

    private Json(Object value) {
        this.value = value;
    }

    public static Json parse(String text) {
        return new Parser(text).value();
    }

    public boolean isNull() {
        return value == null;
    }

    public boolean asBoolean() {
        return (Boolean) value;
    }

    public double asDouble() {
        return (Double) value;
    }

    public int asInt() {
        return (int) asDouble();
    }

    public String asString() {
        return (String) value;
    }

    /** The field of an object. */
    public Json get(String name) {
        Json field = (Json) ((Map<?, ?>) value).get(name);
        if (field == null) {
            throw new IllegalArgumentException("There is no field " + name + " in " + this);
        }
        return field;
    }

    /** The item of an array, counted from 0. */
    public Json get(int index) {
        return (Json) ((List<?>) value).get(index);
    }

    /** The length of an array. */
    public int size() {
        return ((List<?>) value).size();
    }

    @Override
    public String toString() {
        return String.valueOf(value);
    }

    /** It trusts its text to be correct JSON. */
    private static final class Parser {
        private final String text;
        private int at = 0;

        Parser(String text) {
            this.text = text;
        }

        Json value() {
            switch (peek()) {
                case '{':
                    return new Json(object());
                case '[':
                    return new Json(array());
                case '"':
                    return new Json(string());
                default:
                    return new Json(word());
            }
        }

        private Map<String, Json> object() {
            Map<String, Json> fields = new LinkedHashMap<>();
            for (at++; peek() != '}'; ) {
                String name = string();
                fields.put(name, value());
            }
            at++;
            return fields;
        }

        private List<Json> array() {
            List<Json> items = new ArrayList<>();
            for (at++; peek() != ']'; ) {
                items.add(value());
            }
            at++;
            return items;
        }

        private String string() {
            StringBuilder letters = new StringBuilder();
            for (at++; text.charAt(at) != '"'; at++) {
                letters.append(text.charAt(at) == '\\' ? escaped() : text.charAt(at));
            }
            at++;
            return letters.toString();
        }

        private char escaped() {
            char letter = text.charAt(++at);
            if (letter == 'u') {
                at += 4;
                return (char) Integer.parseInt(text.substring(at - 3, at + 1), 16);
            }
            int known = "bfnrt".indexOf(letter);
            return known < 0 ? letter : "\b\f\n\r\t".charAt(known);
        }

        /** A number, true, false or null. */
        private Object word() {
            int start = at;
            while (at < text.length() && " ,]}".indexOf(text.charAt(at)) < 0) {
                at++;
            }
            String word = text.substring(start, at);
            if (word.equals("true") || word.equals("false")) {
                return Boolean.valueOf(word);
            }
            return word.equals("null") ? null : Double.valueOf(word);
        }

        /** The next character that is not a separator. */
        private char peek() {
            while (" ,:".indexOf(text.charAt(at)) >= 0) {
                at++;
            }
            return text.charAt(at);
        }
    }
}
