deck: statistics/describing-data
tags: [statistics]
cards:
  - question: Formula for the mean of a sample?
    answer: $\bar{x} = \frac{1}{n} \sum_{i=1}^{n} x_i$
  - question: Formula for the variance of a sample?
    answer: $s^2 = \frac{1}{n - 1} \sum_{i=1}^{n} (x_i - \bar{x})^2$
  - question: Why does the sample variance divide by $n - 1$?
    answer: >-
      Values lie closer to their own mean than to the population's,
      so dividing by $n$ would underestimate the variance on average
  - question: The z-score of a value $x$, given the mean $\mu$ and standard deviation $\sigma$?
    answer: $z = \frac{x - \mu}{\sigma}$
  - question: The coefficient of variation, given the mean $\mu$ and standard deviation $\sigma$?
    answer: $c_v = \frac{\sigma}{\mu}$
  - question: The interquartile range, given the quartiles $Q_1$ and $Q_3$?
    answer: $\text{IQR} = Q_3 - Q_1$
  - question: Which is moved less by an outlier, the mean or the median?
    answer: The median
  - question: To the nearest percent, how much of a normal distribution lies within one standard deviation of its mean?
    answer: 68%
  - question: Pearson's correlation, given the covariance $s_{xy}$ and the standard deviations $s_x$ and $s_y$?
    answer: $r = \frac{s_{xy}}{s_x s_y}$
  - question: The slope of the least-squares line of $y$ on $x$, given the correlation $r$ and the standard deviations $s_x$ and $s_y$?
    answer: $b = r \frac{s_y}{s_x}$
  - question: Two variables have a correlation of 0. Must they be independent?
    answer: No. Correlation measures only straight-line association
