#include <iostream>
#include <map>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>
#if __cplusplus >= 201703L
#include <memory>
#include <optional>
#endif

#include "sample.h"

enum Level { LOW, HIGH };

struct Loud {
    explicit Loud(int value) : n(value) {}
    Loud(const Loud &other) : n(other.n) { std::cout << "copied "; }
    int n;
};

class Account {
  public:
    static const int fee = 2;
    explicit Account(const std::string &name) : name_(name), open_(true) {}
    const std::string &name() const { return name_; }
    std::string title() const { return "Dr " + name_; }
    unsigned open() const { return open_; }
    int cost() const { return fee; }

  private:
    std::string name_;
    unsigned open_ : 1;
};

static Loud loud(int n)
{
    return Loud(n + 2);
}

static Loud named(int n)
{
    Loud local(n);
    return local;
}

template <class T> static std::vector<T> both(T item)
{
    std::vector<T> all(2, item);
    return all;
}

static Level level(int n)
{
    if (n < 0)
        throw std::range_error("negative");
    return HIGH;
}

#if __cplusplus >= 201703L
constexpr int square(int n)
{
    return n * n;
}
static_assert(square(0) <= 1);

static std::unique_ptr<int> boxed(int n)
{
    auto box = std::make_unique<int>(n * 2);
    return box;
}

static std::optional<std::string> maybe()
{
    std::optional<std::string> text{"some"};
    return text;
}

static std::map<std::string, int> counts(const std::map<std::string, int> &all)
{
    return all;
}

static auto keys(std::set<int> all) -> std::set<int>
{
    return all;
}
#endif

#ifdef TEST
int main()
{
    Account account("Ann");
    std::cout << account.name() << ' ' << account.title() << ' ' << account.open() << ' '
              << account.cost() << ' ' << loud(1).n << ' ' << named(4).n << ' ' << level(1) << ' '
              << both(5).at(0) << both(5).size() << ' ' << half(8) << '\n';
    std::cout << LIMIT << ENABLED << GREETING << TWICE(4) << '\n';
    try {
        level(-1);
    } catch (const std::range_error &error) {
        std::cout << error.what() << '\n';
    }
#if __cplusplus >= 201703L
    volatile int three = 3;
    std::cout << square(three) << ' ' << *boxed(3) << ' ' << maybe().value() << ' '
              << counts({{"a", 1}}).at("a") << ' ' << *keys({7}).begin() << '\n';
#endif
}
#endif
