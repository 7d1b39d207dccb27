package io.filebus.folder;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.ArrayList;
import java.util.List;

/**
 * Globs that ignore case, separated by {@code ;} or {@code ,}: {@code *}, {@code ?}, {@code [0-9]}, {@code {a,b}}, and
 * {@code **} across folders. One without a slash is matched against the file's name, at any depth.
 */
public final class Glob {
    private final Pattern pattern;

    /** Throws an IllegalArgumentException if a bracket or brace is not closed. */
    public Glob(String globs) {
        List<String> alternatives = new ArrayList<>();
        for (String glob : globs.split("[;,](?![^{]*})(?![^\\[]*])", -1)) {
            String regex = regex(glob.strip());
            alternatives.add(glob.contains("/") ? regex : "(?:.*/)?" + regex);
        }
        try {
            pattern = Pattern.compile(String.join("|", alternatives), Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException("a bracket or brace in " + globs + " is not closed", e);
        }
    }

    public boolean matches(String name) {
        return pattern.matches(name);
    }

    private static String regex(String glob) {
        var regex = new StringBuilder();
        var token = Pattern.compile("\\*\\*/?|\\[[^\\]]+\\]|.", Pattern.DOTALL).matcher(glob);
        while (token.find()) {
            String text = token.group();
            regex.append(
                    switch (text) {
                        case "**/" -> "(?:.*/)?";
                        case "**" -> ".*";
                        case "*" -> "[^/]*";
                        case "?" -> "[^/]";
                        case "{" -> "(?:";
                        case "," -> "|";
                        case "}" -> ")";
                        default -> text.startsWith("[") ? text.replace("[!", "[^") : Pattern.quote(text);
                    });
        }
        return regex.toString();
    }
}
