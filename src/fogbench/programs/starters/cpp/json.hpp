// A JSON value, as Fogbench sends it. You need not change this file.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

class Json {
public:
    bool is_null = false;
    double number = 0;               // Also 1 for true, and 0 for false.
    std::string text;                // Of a string, in UTF-8.
    std::vector<Json> items;         // Of an array, or the values of an object.
    std::vector<std::string> names;  // Of an object.

    // It trusts the line to be correct JSON.
    static Json parse(const std::string& line) {
        const char* at = line.c_str();
        return read_value(at);
    }

    bool as_bool() const { return number != 0; }
    int as_int() const { return static_cast<int>(number); }
    int size() const { return static_cast<int>(items.size()); }

    // The item of an array, counted from 0.
    const Json& operator[](int index) const { return items.at(index); }

    // The field of an object.
    const Json& operator[](const std::string& name) const {
        for (std::size_t i = 0; i < names.size(); i++) {
            if (names[i] == name) return items[i];
        }
        throw std::out_of_range("There is no field " + name);
    }

private:
    static Json read_value(const char*& at) {
        Json value;
        const char first = peek(at);
        if (first == '{' || first == '[') {
            for (at++; peek(at) != '}' && *at != ']';) {
                if (first == '{') value.names.push_back(read_string(at));
                value.items.push_back(read_value(at));
            }
            at++;
        } else if (first == '"') {
            value.text = read_string(at);
        } else {
            std::string word;
            while (*at && *at != ',' && *at != ']' && *at != '}') word += *at++;
            value.is_null = first == 'n';
            value.number = first == 't' ? 1 : first == 'f' || first == 'n' ? 0 : std::stod(word);
        }
        return value;
    }

    static std::string read_string(const char*& at) {
        std::string letters;
        for (at++; *at != '"'; at++) {
            if (*at != '\\') {
                letters += *at;
            } else if (*++at == 'u') {
                letters += utf8(read_code_point(at));
            } else {
                const std::size_t known = std::string("bfnrt").find(*at);
                letters += known == std::string::npos ? *at : "\b\f\n\r\t"[known];
            }
        }
        at++;
        return letters;
    }

    // Reads from the "u" of an escape to its last digit. A rare letter takes two escapes.
    static int read_code_point(const char*& at) {
        const int code = std::stoi(std::string(at + 1, 4), nullptr, 16);
        at += 4;
        if (code < 0xD800 || code >= 0xDC00 || at[1] != '\\' || at[2] != 'u') return code;
        at += 2;
        return 0x10000 + (code - 0xD800) * 0x400 + (read_code_point(at) - 0xDC00);
    }

    static std::string utf8(int code) {
        const int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
        const int marks[] = {0, 0xC0, 0xE0, 0xF0};
        std::string bytes(1, static_cast<char>(marks[more] | code >> 6 * more));
        for (int i = more - 1; i >= 0; i--) bytes += static_cast<char>(0x80 | (code >> 6 * i & 63));
        return bytes;
    }

    // The next character that is not a separator.
    static char peek(const char*& at) {
        while (*at == ' ' || *at == ',' || *at == ':') at++;
        return *at;
    }
};
