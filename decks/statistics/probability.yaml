deck: statistics/probability
tags: [statistics]
cards:
  - question: The definition of the conditional probability $P(A \mid B)$?
    answer: $P(A \mid B) = \frac{P(A \cap B)}{P(B)}$
  - question: Bayes' theorem?
    answer: $P(A \mid B) = \frac{P(B \mid A) \, P(A)}{P(B)}$
  - question: The probability that at least one of the events $A$ and $B$ happens?
    answer: $P(A \cup B) = P(A) + P(B) - P(A \cap B)$
  - question: The odds of an event that has probability $p$?
    answer: $\text{odds} = \frac{p}{1 - p}$
  - question: The number of ways to choose $k$ things from $n$, in any order?
    answer: $\binom{n}{k} = \frac{n!}{k! \, (n - k)!}$
  - question: The mean number of successes in $n$ trials, each with probability $p$?
    answer: $\mu = n p$
  - question: The standard deviation of the number of successes in $n$ independent trials, each with probability $p$?
    answer: $\sigma = \sqrt{n p (1 - p)}$
  - question: The probability of exactly $k$ events, in a Poisson distribution with mean $\lambda$?
    answer: $P(X = k) = \frac{\lambda^k e^{-\lambda}}{k!}$
  - question: The variance of $X$, in terms of expectations?
    answer: $\operatorname{Var}(X) = E[X^2] - E[X]^2$
  - question: The density of a normal distribution with mean $\mu$ and standard deviation $\sigma$?
    answer: $$f(x) = \frac{1}{\sigma \sqrt{2 \pi}} \exp\left(-\frac{(x - \mu)^2}{2 \sigma^2}\right)$$
